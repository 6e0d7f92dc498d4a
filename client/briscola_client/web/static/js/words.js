// The page's language. The English sentence is the key into the same catalogues that the terminal uses.

export const words = { code: "", catalogue: {} };

export async function loadWords(code) {
  if (code === words.code) return;
  const response = await fetch(`words/${code}.json`, { signal: AbortSignal.timeout(10000) });
  Object.assign(words, await response.json(), { code });
  document.documentElement.lang = code;
}

export function _(english, values = {}) {
  const template = Object.hasOwn(words.catalogue, english) ? words.catalogue[english] : english;
  return template.replace(/\{(\w+)\}/g, (whole, name) => (Object.hasOwn(values, name) ? values[name] : whole));
}

export const ngettext = (singular, plural, n, values = {}) => _(n === 1 ? singular : plural, { n, ...values });

/** Marks a message for the catalogues, to be translated later. */
export const N_ = (english) => english;

export function listed(names) {
  if (names.length < 2) return names.join("");
  return _("{most} and {last}", { most: names.slice(0, -1).join(", "), last: names.at(-1) });
}

export const capitalized = (word) => word.charAt(0).toUpperCase() + word.slice(1);

export const pointsPhrase = (points) => ngettext("{n} point", "{n} points", points);

export const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);
