export const HOME = '/work';

// Text that exists only once the command runs is stood in for by a Unicode noncharacter that says where it came from.
/** A variable whose value cannot be told. */
export const UNKNOWN = '\uFDD0';
/** One line or file name, from `read` or `xargs`. */
export const ITEM = '\uFDD1';
/** What a program printed. */
export const COMPUTED = '\uFDD2';
/** What came from the network, or was made from it. */
export const FETCHED = '\uFDD3';

export const isKnown = (text: string): boolean => !/[\uFDD0-\uFDD3]/.test(text);
export const isOutput = (text: string): boolean => text.includes(COMPUTED) || text.includes(FETCHED);
export const fields = (text: string): string[] => text.split(/\s+/).filter(Boolean);

/** Matches the whole of any one of the space-separated patterns. */
export const oneOf = (patterns: string): RegExp => new RegExp(`^(?:${fields(patterns).join('|')})$`);
