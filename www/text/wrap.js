/** After a space, or after a Chinese character, but never before a sign that closes. */
const BREAKS = /(?<= )|(?<=[\p{Script=Han}，。：；、？）”])(?![，。：；、？）”])/u;

/** Also breaks inside a word that is wider than a line. @param {string} text @param {(line: string) => boolean} fits */
export function wrap(text, fits) {
  const lines = [""];
  for (const word of text.split(BREAKS)) {
    for (const part of fits(word.trimEnd()) ? [word] : word) {
      const longer = lines[lines.length - 1] + part;
      if (fits(longer.trimEnd())) lines[lines.length - 1] = longer;
      else lines.push(part);
    }
  }
  return lines.map((line) => line.trim()).filter(Boolean);
}
