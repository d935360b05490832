import type { Feature } from '../../core/schema.js';
import { integerOption, withDefaults } from '../../core/settings/options.js';
import type { Random } from '../../core/support/random.js';
import { COMMON_OPTIONS, classNames, defineFamily, nominalFeature } from './family.js';

const numeric = (name: string): Feature => ({ name, kind: 'numeric', offset: 0 });

const FEATURES = [
  ...['salary', 'commission', 'age'].map(numeric),
  nominalFeature('elevel', 5),
  nominalFeature('car', 20),
  nominalFeature('zipcode', 9),
  ...['hvalue', 'hyears', 'loan'].map(numeric),
];

/** The keys are in the order of the features. Amounts are rounded as they will be stored. */
function drawApplicant(random: Random) {
  const amount = (low: number, high: number): number => Math.fround(low + (high - low) * random.uniform());
  const salary = amount(20_000, 150_000);
  const zipcode = random.below(9);
  return {
    salary,
    commission: salary >= 75_000 ? 0 : amount(10_000, 75_000),
    age: 20 + random.below(61),
    elevel: random.below(5),
    car: random.below(20),
    zipcode,
    hvalue: amount((9 - zipcode) * 50_000, (9 - zipcode) * 150_000),
    hyears: 1 + random.below(30),
    loan: amount(0, 500_000),
  };
}
type Applicant = ReturnType<typeof drawApplicant>;

const within = (value: number, low: number, high: number): boolean => value >= low && value <= high;
/** Whether an amount lies in the range of 50,000 that starts at so many thousands. */
const inBand = (amount: number, thousands: number): boolean => within(amount / 1000, thousands, thousands + 50);
const byAge = <T>({ age }: Applicant, young: T, middle: T, old: T): T => (age < 40 ? young : age < 60 ? middle : old);
const income = ({ salary, commission }: Applicant): number => (2 * (salary + commission)) / 3;
const equity = ({ hvalue, hyears }: Applicant): number => (hvalue * Math.max(0, hyears - 20)) / 10;
const schooled = (a: Applicant): boolean => within(a.elevel, byAge(a, 0, 1, 2), byAge(a, 1, 3, 4));

/** The ten tests for group A, which is class 0. */
const RULES: ((applicant: Applicant) => boolean)[] = [
  (a) => byAge(a, true, false, true),
  (a) => inBand(a.salary, byAge(a, 50, 75, 25)),
  schooled,
  (a) => inBand(a.salary, schooled(a) ? byAge(a, 25, 50, 50) : byAge(a, 50, 75, 25)),
  (a) => {
    const from = inBand(a.salary, byAge(a, 50, 75, 25)) ? byAge(a, 100, 200, 300) : byAge(a, 200, 300, 100);
    return within(a.loan / 1000, from, from + 200);
  },
  (a) => inBand(a.salary + a.commission, byAge(a, 50, 75, 25)),
  (a) => income(a) - a.loan / 5 > 20_000,
  (a) => income(a) - 5000 * a.elevel > 20_000,
  (a) => income(a) - 5000 * a.elevel - a.loan / 5 > 10_000,
  (a) => income(a) - 5000 * a.elevel + equity(a) / 5 > 10_000,
];

/** Agrawal, Imielinski and Swami (1993). */
export const agrawal = defineFamily({
  name: 'agrawal',
  summary: 'Loan applicants with numeric and nominal features, judged by one of ten rules',
  options: {
    ...withDefaults(COMMON_OPTIONS, { drift: 'abrupt' }),
    concept: integerOption(1, [1, RULES.length], 'The first rule; the others follow in turn'),
  },
  schema: () => ({ features: FEATURES, classes: classNames(2) }),
  concept({ concept }, index) {
    const isGroupA = RULES[(concept - 1 + index) % RULES.length];
    return (values, random) => {
      const applicant = drawApplicant(random);
      values.set(Object.values(applicant));
      return isGroupA(applicant) ? 0 : 1;
    };
  },
});
