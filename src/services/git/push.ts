// Sets or deletes one ref on a remote. Each holds a lease: git refuses unless the ref is still as it was shown.
import * as z from 'zod';
import { errorWords } from '../../core/refusal.js';
import { type OutwardKind, outward, type Performed, type SendContext } from '../../effects/kind.js';
import { tagObjectOf } from '../../effects/kinds/tag.js';
import { objectAt } from '../../effects/refs.js';
import { commitOfTarget, describeTarget, isMade, Target } from '../../effects/target.js';
import { gist, NotDone } from '../network.js';
import { gitAtRemote, listRemote, type Remote } from './remote.js';

/** `lease` is the object that the remote had for the ref, and is empty if it had none. */
const LEASED = { path: z.string(), remote: z.string(), url: z.string(), ref: z.string(), lease: z.string() };
type Leased = Remote & { ref: string; lease: string };

const PushRef = z.object({
  kind: z.literal('push_ref'),
  ...LEASED,
  target: Target,
  /** A tag that exists is pinned to its object. One that the plan makes is known by its message. */
  tag: z.object({ object: z.string().optional(), message: z.string() }).optional(),
  /** The person's own commits that the remote does not have. They would go too. */
  unpushed: z.array(z.string()),
});
export type PushRef = z.infer<typeof PushRef>;

const DeleteRemoteBranch = z.object({
  kind: z.literal('delete_remote_branch'),
  ...LEASED,
  /** Such as "merged into main". */
  standing: z.string(),
});
export type DeleteRemoteBranch = z.infer<typeof DeleteRemoteBranch>;

const FLAGS = ['--porcelain', '--no-verify', '--no-follow-tags', '--no-signed', '--recurse-submodules=no'];

const COMMON: Pick<OutwardKind<Leased>, 'grant' | 'alters'> = {
  grant: ({ remote }) => `push:${remote}`,
  alters: (_effect, { tool }) => ['git', 'git_branches', 'git_remote'].includes(tool),
};

export const pushRef: OutwardKind<PushRef> = {
  ...outward('branch', 'pushed'),
  ...COMMON,
  schema: PushRef,
  items: ({ path, tag }) => [{ path, was: { type: tag ? 'tag' : 'branch', bytes: 0 } }],
  describe: ({ ref, remote, target, tag }) =>
    `push ${tag ? 'tag' : 'branch'} ${shortName(ref)} to ${remote}, at ${describeTarget(target)}`,
  inFull: ({ url, ref, lease, target, tag, unpushed }) => ({
    fields: {
      To: url,
      Ref: ref,
      'Now at': lease || 'nothing: it is new there',
      Commit: target.of ? describeTarget(target) : target.commit,
      Files: target.of?.changes.map(({ file }) => file).join(', ') ?? '',
      'With your unpushed commits': unpushed.join('; '),
    },
    body: tag?.message ?? target.of?.message,
  }),
  async perform(effect, context) {
    if (!isMade(effect.target)) throw new NotDone("the plan's commit is not there");
    const object = objectOf(effect, context);
    if (effect.tag && objectAt(effect.path, effect.ref) !== object)
      throw new NotDone(`the tag ${shortName(effect.ref)} is gone, or is not the one that was shown`);
    return setRef(effect, object, context);
  },
  recognise: (effect, context) => recognise(effect, objectOf(effect, context), context),
};

export const deleteRemoteBranch: OutwardKind<DeleteRemoteBranch> = {
  ...outward('remote branch', 'deleted'),
  ...COMMON,
  schema: DeleteRemoteBranch,
  describe: ({ ref, remote, lease, standing }) =>
    `delete branch ${shortName(ref)} on ${remote}, at ${lease.slice(0, 8)} (${standing})`,
  inFull: ({ url, ref, lease, standing }) => ({ fields: { On: url, Ref: ref, 'Now at': lease, 'It is': standing } }),
  perform: (effect, context) => setRef(effect, '', context),
  recognise: (effect, context) => recognise(effect, '', context),
};

export function shortName(ref: string): string {
  return ref.replace(/^refs\/(heads|tags)\//, '');
}

function objectOf({ path, ref, target, tag }: PushRef, { blobs }: SendContext): string {
  if (!tag) return commitOfTarget(target, blobs);
  return tag.object ?? tagObjectOf({ kind: 'tag', path, ref, target, message: tag.message }, blobs);
}

/** An empty `object` deletes the ref. */
async function setRef(effect: Leased, object: string, context: SendContext): Promise<Performed> {
  const { remote, ref, lease } = effect;
  const current = await remoteObject(effect, context).catch((error) => {
    throw new NotDone(errorWords(error));
  });
  if (current === object) return { said: `${saidOf(effect, object)} already` };
  if (current !== lease) throw new NotDone(`${shortName(ref)} has changed on ${remote} since it was shown`);
  const words = ['push', ...FLAGS, `--force-with-lease=${ref}:${lease}`, '--', remote, `${object}:${ref}`];
  const { exitCode, output } = await gitAtRemote(effect, context, words);
  const refusal =
    /(?<=^!\t\S+\t)\[(remote )?rejected\].*|error: 40[13].*|could not read Username.*|Authentication failed/m.exec(
      output,
    );
  if (refusal) throw new NotDone(`git answered "${refusal[0]}"`);
  if (exitCode !== 0) throw new Error(`git said "${gist(output)}"`);
  return {
    said: saidOf(effect, object),
    confirm: async () =>
      (await recognise(effect, object, context)) ? undefined : `${remote} has something else as ${shortName(ref)}`,
  };
}

async function recognise(effect: Leased, object: string, context: SendContext): Promise<string | undefined> {
  return (await remoteObject(effect, context)) === object ? saidOf(effect, object) : undefined;
}

async function remoteObject(effect: Leased, context: SendContext): Promise<string> {
  return (await listRemote(effect, context)).refs.get(effect.ref) ?? '';
}

function saidOf({ remote, ref }: Leased, object: string): string {
  return object ? `${remote} has ${shortName(ref)} at ${object.slice(0, 8)}` : `${remote} has no ${shortName(ref)}`;
}
