// Node reads NODE_EXTRA_CA_CERTS as it starts, so these go through the real command.
import { describe, expect, test } from 'vitest';
import { certificate } from '../support/peers.js';
import { mailReceiver } from '../support/receivers.js';
import { routineHome } from '../support/routines.js';

describe.each([
  ['TLS', 'smtps:'],
  ['STARTTLS', 'smtp:'],
])('over %s', (_name, scheme) => {
  async function waitingMail() {
    const { key, cert, path } = certificate();
    const logins: boolean[] = [];
    const smtp = await mailReceiver(undefined, {
      key,
      cert,
      secure: scheme === 'smtps:',
      disabledCommands: [],
      onAuth(_login, { secure }, done) {
        logins.push(secure);
        done(null, { user: 'me' });
      },
    });
    const settings = `smtp: {url: "${smtp.url.replace('smtp:', scheme)}", from: me@example.com}`;
    const body = "demur.mail({ to: 'a@example.com', subject: 'Hello', body: 'One line.' });";
    const home = routineHome(body, {}, { keys: 'allow: mail', settings });
    expect(await home.outcomes()).toEqual(['waiting']);
    return { ...home, logins, mails: smtp.mails, trusting: { env: { NODE_EXTRA_CA_CERTS: path } } };
  }

  test('the login and the mail are encrypted', async () => {
    const home = await waitingMail();
    expect((await home.cli(['resolve', '1', 'yes'], home.trusting)).exitCode).toBe(0);
    expect(home.mails).toMatchObject([{ secure: true, recipients: ['a@example.com'], subject: 'Hello' }]);
    expect(new Set(home.logins)).toEqual(new Set([true]));
  });

  test('an untrusted certificate gets neither, the entry says why, and the mail goes once it is trusted', async () => {
    const home = await waitingMail();
    expect((await home.cli(['resolve', '1', 'yes'])).exitCode).toBe(1);
    expect([home.mails, home.logins]).toEqual([[], []]);
    expect(home.outbox()).toMatchObject([
      {
        id: 2,
        type: 'blocked',
        reason: expect.stringMatching(/certificate is not trusted \(self.signed.*NODE_EXTRA_CA_CERTS/),
      },
    ]);
    await home.cli(['resolve', '2', 'again'], home.trusting);
    expect(home.mails).toMatchObject([{ secure: true }]);
  });
});
