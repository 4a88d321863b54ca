import { refuse, ThreatsealError } from '../../shared/errors.ts';
import { DAY_MS } from '../../shared/time.ts';
import { actAs, requireRole, roleIn } from './access.ts';
import type { Account, Invitation, Organisation, Store } from './store.ts';
import { digest, newId, newToken } from './tokens.ts';

export const INVITATION_DAYS = 7;
const MAX_OPEN = 20;

/** Returns the invitation's token. Only its hash is stored. Returns null if the same form has already created one. */
export function invite(store: Store, account: Account, organisationId: string, formId: string): Promise<string | null> {
  return actAs(store, account, async (tx) => {
    const { name } = await requireRole(tx, account, organisationId, 'owner');
    const origin = { organisation_id: organisationId, form_id: formId };
    if (await tx.invitations.findOne(origin, { session: tx.session })) return null;
    if ((await openInvitations(tx, organisationId)).length >= MAX_OPEN)
      throw new ThreatsealError(
        'bad_input',
        `${name} has ${MAX_OPEN} open invitations, which is the limit. Cancel one first.`,
      );
    const token = newToken();
    const invitation = {
      _id: newId('inv'),
      hash: digest('invitation', token),
      ...origin,
      created_by: account._id,
      expires_at: new Date(Date.now() + INVITATION_DAYS * DAY_MS),
    };
    await tx.invitations.insertOne(invitation, { session: tx.session });
    return token;
  });
}

export function openInvitations({ invitations, session }: Store, organisationId: string): Promise<Invitation[]> {
  return invitations
    .find({ organisation_id: organisationId, hash: { $exists: true }, expires_at: { $gt: new Date() } }, { session })
    .sort({ expires_at: 1 })
    .toArray();
}

/** Throws if the invitation has been used, since cancelling it does not remove whoever joined. */
export function cancelInvitation(store: Store, account: Account, organisationId: string, id: string): Promise<void> {
  return actAs(store, account, async (tx) => {
    const { session } = tx;
    const organisation = await requireRole(tx, account, organisationId, 'owner');
    const filter = { _id: id, organisation_id: organisationId };
    const invitation = await tx.invitations.findOneAndUpdate(filter, { $unset: { hash: true } }, { session });
    if (!invitation) refuse('That invitation had ended already. Check below whether anyone joined.');
    if (!invitation.used_by) return;
    const guest =
      roleIn(organisation, invitation.used_by) && (await tx.accounts.findOne({ _id: invitation.used_by }, { session }));
    const outcome = guest
      ? `${guest.email} has joined with it. You can remove them below.`
      : 'someone joined with it, and is no longer a member.';
    refuse(`It is too late to cancel that invitation: ${outcome}`);
  });
}

export async function requireInvitingOrganisation(store: Store, token: string): Promise<Organisation> {
  const { session } = store;
  const filter = { hash: digest('invitation', token), expires_at: { $gt: new Date() } };
  const invitation = await store.invitations.findOne(filter, { session });
  const organisation =
    invitation && (await store.organisations.findOne({ _id: invitation.organisation_id }, { session }));
  if (organisation) return organisation;
  throw new ThreatsealError(
    'not_found',
    'This invitation has expired, or has been used or cancelled. Ask for a new one.',
  );
}

/** Returns the organisation's id. The invitation stays valid if the account is already a member. */
export function acceptInvitation(store: Store, account: Account, token: string): Promise<string> {
  return actAs(store, account, async (tx) => {
    const organisation = await requireInvitingOrganisation(tx, token);
    if (roleIn(organisation, account._id)) return organisation._id;
    const { session } = tx;
    const member = { account_id: account._id, role: 'member' as const };
    const use = { $set: { used_by: account._id }, $unset: { hash: true as const } };
    await tx.invitations.updateOne({ hash: digest('invitation', token) }, use, { session });
    await tx.organisations.updateOne({ _id: organisation._id }, { $push: { members: member } }, { session });
    return organisation._id;
  });
}
