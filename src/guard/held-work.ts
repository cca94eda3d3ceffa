import type { Plan } from './plan.js';
import type { ShellRule } from './shell/kinds.js';
import { RULE_WORDS } from './shell/kinds.js';
import { isCredentialFile, rulesBrokenBy } from './shell/rules.js';

/** The shell rules that a call breaks. */
function rulesBroken({ shell, files = [] }: Plan): (ShellRule | 'unreadable')[] {
  return [
    ...(shell ? rulesBrokenBy(shell.command) : []),
    ...(files.some(isCredentialFile) ? ['read-credentials' as const] : []),
  ];
}

/** Why a call needs a click that no grant and no other row can spare it. `waived` are the rules that its job has been let off. */
export function whyOnlyOnAClick(
  plan: Plan,
  marked: boolean,
  flagged: boolean,
  waived: readonly ShellRule[],
): string | undefined {
  const broken = marked ? rulesBroken(plan).filter((rule) => !waived.some((one) => one === rule)) : [];
  const reasons = [
    ...broken.map((rule) =>
      rule === 'unreadable' ? `It ${RULE_WORDS[rule]}.` : `It looks as if it ${RULE_WORDS[rule]} (the rule ${rule}).`,
    ),
    ...(marked && plan.shell?.reachesOut ? ['It would reach the web.'] : []),
  ];
  if (reasons.length > 0) return `${reasons.join(' ')} Something that you did not write may have steered me.`;
  return flagged && plan.delegates && !waived.includes('delegate')
    ? 'It starts a delegate (the rule delegate), and this conversation holds content that tries to give orders.'
    : undefined;
}

/** Whether a job could make this call, were it let off the rules that it breaks. */
export function isWaivable(plan: Plan): boolean {
  const broken = rulesBroken(plan);
  return !plan.shell?.reachesOut && !broken.includes('unreadable') && (broken.length > 0 || plan.delegates === true);
}
