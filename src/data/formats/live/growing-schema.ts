import { NO_LABEL, type Schema } from '../../../core/schema.js';
import { whole } from '../../../core/support/wording.js';
import { DICTIONARY_SIZE } from '../../../core/tokens.js';
import { Vocabulary } from '../../table/building/vocabulary.js';
import { mergedName, negativeAmong } from '../../table/classes.js';
import { MAX_CLASSES } from '../../table/limits.js';

/** A name that is kept is copied, since a part of a text keeps all of it in memory. */
export const copyOf = (name: string): string => Buffer.from(name).toString();

/** Gives each new category and class of a stream the next code. */
export class GrowingSchema {
  /** The slots of the nominal features. */
  readonly nominal: number[];
  private readonly categories: (Vocabulary | undefined)[];
  private readonly classes: Vocabulary;
  private readonly negative: string | undefined;

  constructor(
    private schema: Schema,
    private readonly notice: (text: string) => void,
  ) {
    const { features, classes } = schema;
    this.categories = features.map((feature) =>
      feature.kind === 'nominal' ? new Vocabulary(feature.categories) : undefined,
    );
    this.nominal = [...features.keys()].filter((slot) => this.categories[slot]);
    this.classes = new Vocabulary(classes);
    this.negative = negativeAmong(classes);
  }

  /** NaN for a missing value, and a hash once the dictionary is full. */
  category(slot: number, name: string | null): number {
    if (name === null) return Number.NaN;
    const vocabulary = this.categories[slot] as Vocabulary;
    if (vocabulary.names.length >= DICTIONARY_SIZE) return vocabulary.cellOf(name);
    return vocabulary.find(name) ?? vocabulary.add(copyOf(name));
  }

  label(name: string | null): number {
    if (name === null) return NO_LABEL;
    const { classes } = this;
    const merged = mergedName(name, this.negative);
    const code = classes.find(merged) ?? (classes.names.length < MAX_CLASSES ? classes.add(copyOf(merged)) : undefined);
    if (code !== undefined) return code;
    this.notice(`There are ${whole(MAX_CLASSES)} classes, which is the limit, so further ones count as no label.`);
    return NO_LABEL;
  }

  /** Whether a class has exactly this name so far. */
  hasClass(name: string): boolean {
    return this.classes.find(name) !== undefined;
  }

  /** The same object while nothing has been added. */
  current(): Schema {
    const { features, classes } = this.schema;
    const grown = this.nominal.filter((slot) => {
      const feature = features[slot];
      return feature.kind === 'nominal' && feature.categories.length !== this.categories[slot]?.names.length;
    });
    const hasNewClass = classes.length < this.classes.names.length;
    if (grown.length === 0 && !hasNewClass) return this.schema;
    const wider = [...features];
    for (const slot of grown) {
      wider[slot] = {
        name: features[slot].name,
        kind: 'nominal',
        categories: (this.categories[slot] as Vocabulary).names.slice(),
      };
    }
    this.schema = { ...this.schema, features: wider, classes: hasNewClass ? [...this.classes.names] : classes };
    return this.schema;
  }
}
