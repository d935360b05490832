/** The class of all labels but the one that `--negative` names. */
export const otherThan = (negative: string): string => `not ${negative}`;

/** The label that `--negative` singled out when these classes were made. */
export function negativeAmong(classes: readonly string[]): string | undefined {
  return classes.length === 2 ? classes.find((name) => classes.includes(otherThan(name))) : undefined;
}

/** The class of a label. With `negative`, all other labels are one class. */
export function mergedName(name: string, negative: string | undefined): string {
  return negative === undefined || name === negative ? name : otherThan(negative);
}
