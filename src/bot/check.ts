/** How one part of Sayso is doing. When it is not `ok`, the detail names the fix. Commands stand in backticks. */
export type Check = {
  readonly name: string;
  readonly state: 'ok' | 'off' | 'warning' | 'failing';
  readonly detail: string;
};
