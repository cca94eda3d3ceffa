import type { Memory } from './memory.js';

/** A memory as programs get it. These names are public. */
export function jsonOf({ id, text, kind, standing, expiresAt, source }: Memory) {
  return { id, text, kind, standing, expiresAt: expiresAt === null ? null : new Date(expiresAt).toISOString(), source };
}

/** JSON Lines, with who said each and who may read it. */
export function exportLines(memories: readonly Memory[]): string {
  const line = (memory: Memory): string => {
    const { author, subject, scopes, passage, orderFor, createdAt } = memory;
    return JSON.stringify({
      ...jsonOf(memory),
      author,
      subject,
      scopes,
      passage,
      orderFor,
      createdAt: new Date(createdAt).toISOString(),
    });
  };
  return memories.map((memory) => `${line(memory)}\n`).join('');
}
