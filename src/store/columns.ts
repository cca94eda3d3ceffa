// One schema serves SQLite and Postgres: times are milliseconds since 1970, flags are 0 or 1, and JSON is text.
export type Time = number;
export type Bit = 0 | 1;
export type Json = string;
