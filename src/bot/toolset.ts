import type { Run } from './run/run.js';
import type { Tool } from './tool.js';

/** Tools that come and go while Sayso runs. It may tell the run which are missing. */
export type ToolSource = (run: Run) => Promise<readonly Tool[]>;

/** Every tool that is connected, by name. */
export class Toolset {
  readonly #fixed = new Map<string, Tool>();
  readonly #sources: ToolSource[] = [];
  #passing = new Map<string, Tool>();

  add(tools: readonly Tool[], source?: ToolSource): void {
    for (const tool of tools) this.#fixed.set(tool.name, tool);
    if (source) this.#sources.push(source);
  }

  /** As they are now. A call is decided only on what this gives. */
  async current(run: Run): Promise<Tool[]> {
    const passing = (await Promise.all(this.#sources.map((source) => source(run)))).flat();
    this.#passing = new Map(passing.map((tool) => [tool.name, tool]));
    return [...this.#fixed.values(), ...passing];
  }

  /** As it was last seen, which will do for its title. */
  get(name: string): Tool | undefined {
    return this.#fixed.get(name) ?? this.#passing.get(name);
  }

  names(): string[] {
    return [...this.#fixed.keys(), ...this.#passing.keys()];
  }
}
