import { z } from 'zod';
import type { Address, Arrival, Door } from '../bot/door.js';
import type { Card, Message } from '../bot/message.js';
import type { Person } from '../bot/people.js';
import { typedRequest } from '../bot/typed.js';
import { printPlain } from '../guard/outgoing/print.js';

export const TERMINAL: Address = { door: 'terminal' };

/** The terminal as a door: one present person, who is the only one to see it. */
export class TerminalDoor implements Door {
  readonly name = TERMINAL.door;
  /** The latest card, as last drawn. */
  card: Card | undefined;

  constructor(
    private readonly person: Person,
    private readonly print: (text: string) => void,
  ) {}

  async open(payload: unknown): Promise<Arrival> {
    return typedRequest(z.string().parse(payload), this.person, TERMINAL);
  }

  async deliver(to: Address, message: Message | Card): Promise<Address> {
    if (message.kind === 'card') this.card = message;
    else {
      const parts = [
        message.text,
        ...message.offers.map(({ text }) => text),
        ...(message.footer ? [message.footer] : []),
      ];
      this.print(parts.map(({ blocks }) => printPlain(blocks)).join('\n\n'));
    }
    return to;
  }
}
