type Kind = 'bank' | 'address' | 'email' | 'link' | 'phone' | 'date' | 'time' | 'amount' | 'rate' | 'code';
/**
 * The parts of a value that the text gives: a date may lack its year, and a number its unit. `spelling` holds what is
 * too slight for a conflict and still makes another value, such as the country code of a phone number.
 */
export type Fields = Readonly<Record<string, string | number | undefined>>;
export type Value = { readonly kind: Kind; readonly readings: readonly Fields[] };
/** A sticky pattern over lower-case text, and how to read its match. Every repeat in it is bounded. */
export type Reader = readonly [Kind, RegExp, (match: RegExpExecArray, written: string) => Fields[] | undefined];
