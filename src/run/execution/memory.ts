/** Chooses how a learner sees a stream's rows, and refuses one that could run out of memory even so. */
import {
  boundedView,
  LEARNER_BYTES_LIMIT,
  type Load,
  type RowView,
  VIEWS,
  viewFor,
  viewSchema,
} from '../../core/features/view.js';
import type { LearnerDefinition } from '../../core/learners/definition.js';
import { LEARNERS } from '../../core/learners/registry.js';
import { categoryCounts, oneHotWidth, type Schema } from '../../core/schema.js';
import { type OptionValues, resolveOptions } from '../../core/settings/options.js';
import { sum } from '../../core/support/arrays.js';
import { UserError } from '../../core/support/errors.js';
import type { StoredModel } from '../../store/formats.js';
import { type ChosenLearner, definitionOf } from './learner.js';

const gigabytes = (bytes: number): string => `${(bytes / 2 ** 30).toFixed(1)} GB`;

function bytesOf(definition: LearnerDefinition, options: OptionValues, schema: Schema, load: Load): number {
  return definition.memory?.(schema, options, load) ?? 0;
}

function learnersThatFit(schema: Schema, load: Load): string[] {
  const fits = (one: LearnerDefinition): boolean =>
    !one.wrap && bytesOf(one, resolveOptions(one.name, one.options ?? {}), schema, load) <= LEARNER_BYTES_LIMIT;
  return LEARNERS.filter(fits).map(({ name }) => name);
}

function checkMemory({ definition, record }: ChosenLearner, stream: string, schema: Schema, load: Load): void {
  const bytes = bytesOf(definition, record.options, schema, load);
  if (bytes <= LEARNER_BYTES_LIMIT) return;
  throw new UserError(
    `${record.name} could need ${gigabytes(bytes)} for ${stream}, with at least ${oneHotWidth(schema)} inputs ` +
      `after one-hot expansion and ${schema.classes.length} classes. The limit is ${gigabytes(LEARNER_BYTES_LIMIT)}.`,
    `--ignore the widest columns, lower --partitions or --batch-size, or choose a --learner that fits: ${learnersThatFit(schema, load).join(', ')}`,
  );
}

/** A model keeps the view that it was made with. If it had none, it gets one that only bounds further categories. */
export function modelView(
  { definition, record }: ChosenLearner,
  model: Pick<StoredModel, 'schema' | 'rowView'>,
): RowView {
  return model.rowView ?? boundedView(model.schema, definition, record.options);
}

export async function chooseView(
  learner: ChosenLearner,
  { name, schema, isEndless = false }: { name: string; schema: Schema; isEndless?: boolean },
  load: Load,
  model?: Pick<StoredModel, 'schema' | 'rowView'>,
): Promise<RowView | undefined> {
  const { record } = learner;
  const mayHaveTokens = Boolean(schema.tokenColumns?.length) || schema.features.some(({ kind }) => kind === 'nominal');
  const isWide = Boolean(schema.tokenColumns?.length) || sum(categoryCounts(schema)) > VIEWS['one-hot'].mostCategories;
  const definition = await definitionOf(record, model ? {} : { withTokens: mayHaveTokens, isWide });
  const view = model ? modelView(learner, model) : viewFor(schema, definition, record.options, isEndless, load);
  checkMemory(learner, name, view ? viewSchema(view, schema) : schema, load);
  return view;
}
