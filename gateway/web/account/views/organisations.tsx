import type { JSX } from 'hono/jsx/jsx-runtime';
import { KEY_LIMITS } from '../../../../shared/server/stores/api-keys.ts';
import { formatCount } from '../../../../shared/text.ts';
import { roleIn } from '../../../accounts/access.ts';
import type { Organisation } from '../../../accounts/store.ts';
import { Form, Layout, useVisit } from '../../layout.tsx';
import { organisationPath } from '../../visit.ts';
import { NameField } from './parts.tsx';

export function OrganisationsPage({ organisations }: { organisations: Organisation[] }): JSX.Element {
  const { account, capCheck } = useVisit().var;
  const quota = formatCount(KEY_LIMITS.organisation.perDay);
  const lead = `An organisation's keys stay with it when people leave, and each has ${quota} requests a day.`;
  return (
    <Layout title="Organisations" shape="medium" lead={lead}>
      {organisations.length === 0 ? (
        <p class="empty">You are in no organisation. Create one, or ask an owner for an invitation.</p>
      ) : (
        <ul class="panel list">
          {organisations.map((organisation) => (
            <li class="row">
              <a href={organisationPath(organisation._id)}>{organisation.name}</a>
              <span class="tag">{roleIn(organisation, account._id)}</span>
            </li>
          ))}
        </ul>
      )}
      <section class="panel">
        <h2>Create an organisation</h2>
        <Form>
          <NameField example="Acme Security" />
          <div class="actions">
            <button type="submit" class="primary">
              Create organisation
            </button>
            <small>An account can own {capCheck.caps.organisationsPerAccount}.</small>
          </div>
        </Form>
      </section>
    </Layout>
  );
}
