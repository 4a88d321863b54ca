import type { JSX } from 'hono/jsx/jsx-runtime';
import { PERMISSION_NAMES, PERMISSIONS } from '../../../../shared/contract/permissions.ts';
import { KEY_LIMITS } from '../../../../shared/server/stores/api-keys.ts';
import { formatCount } from '../../../../shared/text.ts';
import type { Keyring } from '../../../accounts/keys.ts';
import { holdsSlot } from '../../../accounts/slots.ts';
import { Form, Layout, useVisit } from '../../layout.tsx';
import { ORGANISATIONS_PATH } from '../../visit.ts';
import { CLASS_MEANINGS } from '../../wording.ts';
import { KeyCard } from './key-card.tsx';
import { FormId, NameField } from './parts.tsx';

export function KeysPage({ keyrings }: { keyrings: Keyring[] }): JSX.Element {
  const isFirstKey = keyrings.every((ring) => ring.keys.length === 0);
  return (
    <Layout title="API keys" lead="Send a key in the x-api-key header. Daily quotas start again at midnight UTC.">
      <div class={isFirstKey ? 'columns form-first' : 'columns'}>
        <div>
          {keyrings.map((ring) => (
            <KeyList ring={ring} />
          ))}
        </div>
        <KeyForm owners={keyrings.filter((ring) => ring.canManage)} />
      </div>
    </Layout>
  );
}

function KeyList({ ring }: { ring: Keyring }): JSX.Element {
  const liveFirst = ring.keys.toSorted((a, b) => Number(a.revoked_at !== null) - Number(b.revoked_at !== null));
  return (
    <section class="keyring">
      <div class="row">
        <h2>{ring.name}</h2>
        <small>
          {ring.keys.filter(holdsSlot).length} of {ring.cap} slots in use
        </small>
      </div>
      {liveFirst.map((key) => (
        <KeyCard apiKey={key} canManage={ring.canManage} />
      ))}
      {ring.keys.length === 0 && <p class="empty">No keys yet.{!ring.canManage && ' Only owners can create them.'}</p>}
    </section>
  );
}

function KeyForm({ owners }: { owners: Keyring[] }): JSX.Element {
  const { form, problem } = useVisit().var;
  const chosen = owners.find((ring) => ring.ownerId === form.get('owner')) ?? owners[0];
  return (
    <section class="panel">
      <h2>Create a key</h2>
      <Form>
        <FormId />
        <NameField example="Production scanner" />
        <fieldset>
          <legend>Owner</legend>
          {owners.map((ring) => (
            <label class="choice">
              <input type="radio" name="owner" value={ring.ownerId} checked={ring === chosen} />
              <span>
                {ring.name}
                <small>
                  {KEY_LIMITS[ring.kind].perMinute} a minute, {formatCount(KEY_LIMITS[ring.kind].perDay)} a day
                </small>
              </span>
            </label>
          ))}
          {owners.length === 1 && (
            <small>
              An <a href={ORGANISATIONS_PATH}>organisation</a>'s keys get {formatCount(KEY_LIMITS.organisation.perDay)}{' '}
              a day.
            </small>
          )}
        </fieldset>
        <fieldset>
          <legend>Permission classes</legend>
          {PERMISSIONS.map((permission) => (
            <label class="choice">
              <input
                type="checkbox"
                name="classes"
                value={permission}
                checked={!problem || form.getAll('classes').includes(permission)}
              />
              <span>
                <span lang="tr">{PERMISSION_NAMES[permission]}</span>
                <small>{CLASS_MEANINGS[permission]}</small>
              </span>
            </label>
          ))}
        </fieldset>
        <button type="submit" class="primary">
          Create key
        </button>
      </Form>
    </section>
  );
}
