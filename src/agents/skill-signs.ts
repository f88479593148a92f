// How a trial's use of its skill shows, which the agents and the skill loop must agree on.

/** Ends the name of a given skill, where under its own it could be mixed up with an installed one. */
export const ALIAS_SUFFIX = "-local";

/** What a command agent prints on standard error to say that it took up the skill in `PAWL_SKILL`. */
export const SKILL_USED = "pawl: used the skill";
