import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Fault } from '../guard/fault.js';

const CIPHER = 'aes-256-gcm';
const [NONCE, TAG] = [12, 16];
export const KEY_FILE = 'vault.key';

/** Seals the secrets that the database holds. Its key is never in there, so a dump of the database gives none away. */
export class Vault {
  /** Without `key`, the one in `file` is used, which is made when it is first needed. */
  constructor(
    private readonly file: string,
    private readonly key?: string,
  ) {}

  /** `owner` is sealed in, so that a secret which is copied to another row does not open there. */
  seal(text: string, owner: string): string {
    if (!this.key && !existsSync(this.file)) this.#makeKey();
    const nonce = randomBytes(NONCE);
    const cipher = createCipheriv(CIPHER, this.#key(), nonce).setAAD(Buffer.from(owner));
    const sealed = Buffer.concat([cipher.update(text), cipher.final()]);
    return Buffer.concat([nonce, cipher.getAuthTag(), sealed]).toString('base64');
  }

  /** Undefined when the key is missing, or is not the one that sealed it. */
  open(sealed: string, owner: string): string | undefined {
    const bytes = Buffer.from(sealed, 'base64');
    try {
      const cipher = createDecipheriv(CIPHER, this.#key(), bytes.subarray(0, NONCE), { authTagLength: TAG });
      cipher.setAAD(Buffer.from(owner)).setAuthTag(bytes.subarray(NONCE, NONCE + TAG));
      return Buffer.concat([cipher.update(bytes.subarray(NONCE + TAG)), cipher.final()]).toString();
    } catch {
      return undefined;
    }
  }

  #key(): Buffer {
    return hash('sha256', this.key ?? readFileSync(this.file, 'utf8').trim(), 'buffer');
  }

  /** Linked into place, so that of two processes one wins, and neither reads half a key. */
  #makeKey(): void {
    const draft = `${this.file}.${process.pid}`;
    try {
      mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 });
      writeFileSync(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true });
      linkSync(draft, this.file);
    } catch (error) {
      if (!existsSync(this.file))
        throw new Fault(`Sayso cannot write ${this.file}. Check SAYSO_HOME, or set SAYSO_VAULT_KEY.`, { cause: error });
    } finally {
      rmSync(draft, { force: true });
    }
  }
}
