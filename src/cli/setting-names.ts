import leven from 'leven';

const NAMES =
  `HOME HOST PORT URL OIDC_ISSUER OIDC_CLIENT_ID OIDC_CLIENT_SECRET ADMIN MODEL MODEL_URL MODEL_KEY MODEL_WINDOW
  RUN_SECONDS DAILY_TOKENS EMBEDDINGS EMBEDDINGS_URL EMBEDDINGS_KEY IMAP_URL SMTP_URL MAILBOX_OWNER MAIL_POLL_SECONDS
  MICROSOFT_CLIENT_ID MICROSOFT_TENANT MICROSOFT_URL SEARCH SEARCH_URL SEARCH_KEY SHELL SHELL_SECONDS SHELL_MEGABYTES
  MCP_CONFIG API_PER_MINUTE DRAIN_SECONDS LOG_LEVEL KEEP_CONVERSATIONS_DAYS KEEP_AUDIT_DAYS VAULT_KEY TOKEN`
    .split(/\s+/)
    .map((name) => `SAYSO_${name}`);

/**
 * A sentence for each name that is nearly a setting's. Passed over, a misspelt retention would delete what was to be kept.
 * Names that resemble none are left alone: Kubernetes makes some, and people have their own for MCP servers.
 */
export function misspeltAmong(names: readonly string[]): string[] {
  return names
    .filter((name) => name.startsWith('SAYSO_') && !NAMES.includes(name))
    .flatMap((name) => {
      const [nearest = ''] = NAMES.toSorted((a, b) => leven(name, a) - leven(name, b));
      return leven(name, nearest) <= name.length / 4 ? `${name} is no setting. Did you mean ${nearest}?` : [];
    });
}
