// Tells data that was typed into a script from the numbers that any script has. It catches retyping, not a disguise.

const FIGURE = /(?<![\w.-])\d+(?:\.\d+)?(?![\w.])|(?<=[^\w]-)\d+(?:\.\d+)?(?![\w.])/g;
const RUN_OF_NUMBERS = /(?:(?<![\w.])["']?-?\d+(?:\.\d+)?["']?\s*[,+]\s*){3}["']?-?\d/;
const DATE = /\d{4}-\d\d(-\d\d([T ][\d:.]+)?)?|(Date|UTC)\([\d\s,]+\)/g;
/** Powers of ten and their halves, years, and the units of time and size. */
const CONSTANT = /^(10*(\.0+)?|0\.0*[015]|(19|20)\d\d|36[056]|1024|1440|3600(000)?|60000|86400(000)?)$/;

/** `words` are the person's own, whose numbers may be used. `shown` is what the model has read. */
export function typedFigures(code: string, words: string, shown: string): string[] {
  const bare = code.replace(DATE, '');
  const figuresIn = (text: string): Set<number> =>
    new Set(
      text
        .replace(/(?<=\d),(?=\d{3})/g, '')
        .match(/\d+(\.\d+)?/g)
        ?.map(Number),
    );
  const [allowed, seen] = [figuresIn(words), figuresIn(shown)];
  const isAllowed = (value: number): boolean =>
    [value, value * 100, (value - 1) * 100, value / 100].some((each) => allowed.has(Number(each.toFixed(6))));
  // A round number that it has not seen is a limit or a threshold.
  const isData = (figure: string): boolean =>
    figure.includes('.') || (figure.length >= 3 && (seen.has(Number(figure)) || !figure.endsWith('0')));
  const figures = (bare.match(FIGURE) ?? []).filter(
    (each) => isData(each) && !CONSTANT.test(each) && !isAllowed(Number(each)),
  );
  return [...new Set(figures.length > 0 ? figures : (RUN_OF_NUMBERS.exec(bare) ?? []))];
}
