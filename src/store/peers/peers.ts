/** What one process tells the others, since they keep it in memory too. */
export type News = { readonly topic: string; readonly about: string };

/** A serving process among the others on its database. A crash ends its membership at once, with no timeout to wait for. */
export interface Peers {
  /** Stands on the tasks that it has taken. Undefined where no other process can take any. */
  readonly id?: number;
  /** Resolves if the others can no longer see it. They then take its work over, so it must stop at once. */
  readonly lost?: Promise<void>;
  /** One process at a time leads, and stays the lead for as long as it serves. */
  tryToLead(): Promise<boolean>;
  /** It may not arrive, so nothing that must hold may rest on it. */
  tell(news: News): void;
  onNews(listener: (news: News) => void): void;
  leave(): Promise<void>;
}

/** For a command, and for the one server that SQLite allows. */
export const ON_ITS_OWN: Peers = {
  tryToLead: async () => true,
  tell: () => undefined,
  onNews: () => undefined,
  leave: async () => undefined,
};

export type Release = () => Promise<void>;
