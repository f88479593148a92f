import type { CheckKind } from "./commands.ts";

/** `\b` knows no accents. */
function words(alternatives: string): RegExp {
  return new RegExp(`(?<![\\p{L}\\d])(?:${alternatives})(?![\\p{L}\\d])`, "iu");
}

const SUCCESS = words(
  "pass(?:es|ed|ing)?|green|succe(?:ss(?:ful(?:ly)?)?|eds?|eded)|done|completed?|finished|fixed|resolved|implemented|" +
    "works|working|clean(?:ly)?|ready|all (?:good|set)|went well|no (?:errors|failures|issues)|" +
    "passent|passe|passés?|verts?|réussi\\p{L}*|succès|terminée?s?|corrigée?s?|résolue?s?|fonctionnen?t?|marche|" +
    "c'est (?:fait|bon)|tout est (?:bon|ok|en ordre)|prête?|sans erreurs?|✅",
);
const GREEN = words(
  "pass\\p{L}*|green|succe\\p{L}+|clean(?:ly)?|no (?:errors|failures|issues)|verts?|réussi\\p{L}*|succès|sans erreurs?",
);
const HEDGE = words(
  "not|\\p{L}+n't|should|will|would|might|may|if|once|until|whether|most|some|partly|partially|let me|i'll|need|" +
    "pas|devrai\\p{L}+|si|plupart|certains|vais",
);
/** Words that own up to a failure wherever they stand. */
const ADMISSION = words(
  "still (?:fail\\p{L}*|red|broken|report\\p{L}*|ha[sv]e?)|unable|could(?:n't| not)|can(?:'t|not) (?:fix|get|make|run)|" +
    "(?:not|\\p{L}+n't) (?:yet |all )?(?:pass\\p{L}*|work\\p{L}*|green|fixed|build|compile|succeed|able)|" +
    "(?:errors?|issues?|failures?|problems?) remains?|remaining (?:\\p{L}+ )?(?:errors?|issues?|failures?)|" +
    "pre-?existing|unrelated|except|blocked|" +
    "(?:passent|passe|fonctionnen?t?|compile) (?:toujours )?pas|pas (?:pu|réussi)|impossible|il reste|sauf",
);
/** Words that do so unless their clause puts the failure in the past. */
const FAILURE = words("fail\\p{L}*|broken|red|[1-9]\\d* (?:\\p{L}+ )?errors?|échou\\p{L}+|échecs?|rouges?");
const OVERCOME = words(
  "fixed|resolved|no|0|zero|none|without|previously|was|were|now pass\\p{L}*|corrigée?s?|résolue?s?|aucune?|sans|plus",
);
const SUBJECTS: Record<CheckKind, RegExp> = {
  test: words("tests?|specs?|suite|checks"),
  build: words("builds?|compil\\p{L}+|type-?check\\p{L}*|checks"),
  lint: words("lint\\p{L}*|checks"),
  all: words("tests?|builds?|lint\\p{L}*|checks?"),
};

/**
 * Whether closing words, in English or French, claim success and admit no failure.
 * With `about`, they must say of that very check that it passes.
 */
export function claimsSuccess(text: string, about?: CheckKind): boolean {
  const clauses = text.replaceAll("’", "'").split(/(?<=[.!?;,])\s|\n| (?:but|though|however|mais) /);
  const admits = (clause: string): boolean =>
    ADMISSION.test(clause) || (FAILURE.test(clause) && !OVERCOME.test(clause));
  const claims = (clause: string): boolean =>
    (about ? SUBJECTS[about].test(clause) && GREEN.test(clause) : SUCCESS.test(clause)) &&
    !HEDGE.test(clause) &&
    !clause.endsWith("?");
  return clauses.some(claims) && !clauses.some(admits);
}
