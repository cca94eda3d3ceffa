/** Cuts at a line or a word where there is one, and never inside a character. The pieces join to the whole. */
export function chunk(text: string, size: number): string[] {
  const pieces: string[] = [];
  let rest = text;
  while (rest.length > size) {
    const breaks = ['\n', ' '].map((gap) => rest.lastIndexOf(gap, size - 1) + 1);
    const end = breaks.find((index) => index > size / 2) ?? (rest.slice(0, size).isWellFormed() ? size : size - 1);
    pieces.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return rest === '' ? pieces : [...pieces, rest];
}
