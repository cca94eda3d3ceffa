import leven from 'leven';

const NAMES =
  `HOME HOST PORT URL OIDC_ISSUER OIDC_CLIENT_ID OIDC_CLIENT_SECRET ADMIN MODEL MODEL_URL MODEL_KEY MODEL_WINDOW
  RUN_SECONDS DAILY_TOKENS EMBEDDINGS EMBEDDINGS_URL EMBEDDINGS_KEY IMAP_URL SMTP_URL MAILBOX_OWNER MAIL_POLL_SECONDS
  MICROSOFT_CLIENT_ID MICROSOFT_TENANT MICROSOFT_URL SEARCH SEARCH_URL SEARCH_KEY SHELL SHELL_SECONDS SHELL_MEGABYTES
  MCP_CONFIG API_PER_MINUTE DRAIN_SECONDS LOG_LEVEL KEEP_CONVERSATIONS_DAYS KEEP_AUDIT_DAYS VAULT_KEY TOKEN`.split(
    /\s+/,
  );

const lettersOf = (name: string): string => [...name].sort().join('');

/** One letter off, or two in a long name. Letters or words may be in another order, and a key may be called an API key. */
function resembles(typed: string, name: string): boolean {
  return (
    leven(typed.replace('_API_KEY', '_KEY'), name) <= (name.length < 12 ? 1 : 2) || lettersOf(typed) === lettersOf(name)
  );
}

/**
 * A sentence for each name that is nearly a setting's. Passed over, a misspelt retention would delete what was to be kept.
 * Names that resemble none are left alone: Kubernetes makes some, and people have their own for MCP servers.
 */
export function misspeltAmong(names: readonly string[]): string[] {
  return names.flatMap((name) => {
    const [, typed] = /^SAYSO_(.+)/.exec(name) ?? [];
    if (!typed || NAMES.includes(typed)) return [];
    const meant = NAMES.find((known) => resembles(typed, known));
    return meant ? `${name} is no setting. Did you mean SAYSO_${meant}?` : [];
  });
}
