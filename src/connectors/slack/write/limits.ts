/** Slack refuses a text object, or an input's value, past 3,000 characters. */
export const TEXT_OBJECT = 3_000;
/** An answer's words in one message. Past 4,000, Slack splits plain text where it likes, and refuses an update. */
export const MESSAGE_TEXT = 3_800;
/** All the text of one message's blocks. Slack refuses them together near 13,000. */
export const MESSAGE_TOTAL = 10_000;
export const MESSAGE_BLOCKS = 45;
export const TABLE_ROWS = 100;
export const TABLE_COLUMNS = 20;
