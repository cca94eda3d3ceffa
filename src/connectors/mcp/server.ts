import { hash } from 'node:crypto';

/** An MCP server, as an admin has configured it. */
export type Server = {
  /** Letters, digits and hyphens. It begins the name of each of its tools. */
  readonly name: string;
  readonly timeoutSeconds: number;
} & (
  | {
      readonly command: string;
      readonly args: readonly string[];
      readonly env: Readonly<Record<string, string>>;
      readonly cwd: string;
    }
  | {
      readonly url: string;
      readonly headers: Readonly<Record<string, string>>;
      readonly oauth?: { readonly clientId?: string; readonly clientSecret?: string; readonly scope?: string };
    }
);

/** What makes it this server. A changed key or header leaves it the same one. */
export function digestOf(server: Server): string {
  const url = 'url' in server ? new URL(server.url) : undefined;
  return hash(
    'sha256',
    JSON.stringify('command' in server ? [server.command, server.args] : [url?.origin, url?.pathname]),
  );
}
