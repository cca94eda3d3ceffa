import { domainToASCII, domainToUnicode } from 'node:url';

const LOCAL = /^[a-z\d!#$%&'*+/=?^_{|}~-]+(?:\.[a-z\d!#$%&'*+/=?^_{|}~-]+)*$/;
const DOMAIN = /^(?:[a-z\d](?:[a-z\d-]*[a-z\d])?\.)+[a-z][a-z\d-]+$/;
const MAX_LENGTH = 254;

/** One address in the form in which addresses are compared, or undefined for anything else. */
export function plainAddress(text: string): string | undefined {
  const [local = '', typed = '', ...more] = text.trim().toLowerCase().split('@');
  const domain = /[/?#\\%]/.test(typed) ? '' : domainToASCII(typed);
  const isValid = more.length === 0 && text.length <= MAX_LENGTH && LOCAL.test(local) && DOMAIN.test(domain);
  return isValid ? `${local}@${domainToUnicode(domain)}` : undefined;
}

/** As it goes on the wire, where a letter of another alphabet cannot pass for a Latin one. */
export function wireAddress(address: string): string {
  return `${address.slice(0, address.lastIndexOf('@'))}@${domainToASCII(domainPart(address))}`;
}

export function domainPart(address: string): string {
  return address.slice(address.lastIndexOf('@') + 1);
}

/** Takes `Name <address>` too. */
export function addressIn(text: string): string | undefined {
  return plainAddress(/^[^<>@]*<([^<>]+)>\s*$/.exec(text)?.[1] ?? text);
}
