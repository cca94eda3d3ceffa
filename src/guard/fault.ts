/** The one family of errors. Its message is a sentence for a person: what happened, and what to do next. */
export class Fault extends Error {
  override readonly name: string = 'Fault';
}
