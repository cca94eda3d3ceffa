import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { ALICE, BOB, CAROL, GENERAL, GROUP, GUS, NEWS, PARTNERS, PROJECT, XENA } from '../../support/company.js';
import { ALL, call, say } from '../../support/model-server.js';
import { BOT } from '../../support/slack-server.js';
import { forward, HOUR, slackText, startWorld } from '../../support/world.js';

const POST = call('slack_post', { channel: '#news', text: 'Hi' });
const fixture = (name) => readFileSync(new URL(`../documents/fixtures/${name}`, import.meta.url));
const richText = (...elements) => ({ blocks: [{ type: 'rich_text', elements }] });
const part = (type, text) => ({ type: `rich_text_${type}`, elements: [{ type: 'text', text }] });

describe('one mention gets one answer', () => {
  test.each([
    ['message', 'app_mention'],
    ['app_mention', 'message'],
    ['app_mention', 'app_mention'],
  ])('delivered as %s, then as %s', async (...types) => {
    const world = await startWorld();
    const message = world.slack.write(ALICE, GENERAL, `<@${BOT}> hi`);
    for (const type of types) await world.during(() => world.slack.event({ ...message, type }));
    expect(world.slack.posts).toMatchObject([{ channel: GENERAL, thread_ts: message.ts }]);
  });

  test("a link preview, on the asker's message during slow intake or on Sayso's own, starts no turn", async () => {
    const world = await startWorld();
    world.slack.overrides.set('users.info', () => sleep(200));
    const channel = world.slack.directChannel(ALICE);
    const changed = (message) =>
      world.slack.event({
        type: 'message',
        subtype: 'message_changed',
        hidden: true,
        channel,
        channel_type: 'im',
        ts: world.slack.nextTs(),
        message,
      });
    await world.during(async () => changed(await world.slack.say(ALICE, channel, 'see <https://acme.example>')));
    await world.during(() => changed(world.slack.posts[0]));
    expect(world.slack.posts).toHaveLength(1);
  });
});

describe('who is served', () => {
  test('in a shared channel, our own people are, and those of the other organisation are not', async () => {
    const world = await startWorld();
    const outsider = await world.mention(XENA, PARTNERS, 'hello', { user_team: 'T2', source_team: 'T1' });
    expect(outsider.posts).toMatchObject([{ onlyFor: XENA }]);
    expect((await world.mention(XENA, PARTNERS, 'hello')).answer).toBeUndefined();
    expect(world.model.requests).toEqual([]);
    expect((await world.mention(BOB, PARTNERS, 'hello', { user_team: 'T1', source_team: 'T2' })).words).toBe('Noted.');
  });

  test('a member whose own workspace is another of our Enterprise Grid is', async () => {
    const world = await startWorld({
      before: ({ slack }) =>
        Object.assign(slack.users.get(BOB), { team_id: 'T3', enterprise_user: { teams: ['T1', 'T3'] } }),
    });
    expect((await world.mention(BOB, GENERAL, 'hello', { user_team: 'T3' })).words).toBe('Noted.');
  });

  test("an app is not, even in a person's name", async () => {
    const world = await startWorld();
    expect((await world.mention(ALICE, GENERAL, 'hello', { bot_id: 'BOTHER' })).posts).toEqual([]);
    expect(
      (await world.mention(undefined, GENERAL, 'hello', { subtype: 'bot_message', bot_id: 'BOTHER' })).posts,
    ).toEqual([]);
  });

  test('a guest is only once let in, and then with no tools and no memory', async () => {
    const world = await startWorld();
    await world.mention(ALICE, PROJECT, 'remember the launch is in May');
    expect((await world.mention(GUS, PROJECT, 'When is the launch?')).posts).toMatchObject([{ onlyFor: GUS }]);
    const guest = (await world.rows('people')).find(({ role }) => role === 'guest');
    await world.core.people.set(guest.id, 'let_in', true);
    const turn = await world.mention(GUS, PROJECT, `When is the launch? ${POST} ${say(ALL)}`);
    expect(turn.words).toContain('no such tool');
    expect(world.model.lastPrompt).not.toContain('May');
    expect(world.model.requests[0].tools).toBeUndefined();
  });

  test('somebody whom Slack has made a guest no longer is', async () => {
    const world = await startWorld();
    expect((await world.dm(BOB, 'hello')).words).toBe('Noted.');
    world.slack.users.get(BOB).is_restricted = true;
    await world.slack.event({ type: 'user_change', user: world.slack.users.get(BOB) });
    expect((await world.dm(BOB, 'hello')).words).toContain('only work for members');
  });
});

describe('when it speaks', () => {
  test('in a channel or a group DM it takes a mention', async () => {
    const world = await startWorld();
    for (const channel of [GENERAL, GROUP]) {
      expect((await world.say(ALICE, channel, 'What is new?')).posts).toEqual([]);
      expect((await world.mention(ALICE, channel, 'What is new?')).words).toBe('Noted.');
    }
    expect(await world.rows('runs')).toHaveLength(2);
  });

  test('"help" and a bare mention cost no model call', async () => {
    const world = await startWorld();
    expect((await world.dm(ALICE, 'Help')).words).toContain('remember …');
    expect((await world.mention(ALICE, GENERAL, '')).words).toContain('obedient');
    expect(world.model.requests).toEqual([]);
  });

  test('in its own thread it answers follow-ups, and is silent once colleagues talk to each other', async () => {
    const world = await startWorld();
    const { thread } = await world.mention(ALICE, GENERAL, 'Draft a plan');
    const answers = async (user, text) => (await world.say(user, GENERAL, text, thread)).posts.length === 1;
    expect(await answers(ALICE, 'thanks! :tada:')).toBe(false);
    expect(await answers(ALICE, 'a bit shorter')).toBe(true);
    expect(await answers(BOB, 'What about Q3?')).toBe(true);
    expect(await answers(BOB, 'Alice, did you see this?')).toBe(false);
    expect(await answers(ALICE, 'I did, what do you think?')).toBe(false);
    expect(await answers(ALICE, `<@${BOT}> sum us up`)).toBe(true);
    expect(world.model.lastPrompt).toMatch(/Draft a plan.*did you see this.*sum us up/s);
    expect(await answers(ALICE, `<@${CAROL}> can you check?`)).toBe(false);
    expect(await answers(ALICE, 'by Friday?')).toBe(false);
  });

  test("in colleagues' thread it answers only the one who called it", async () => {
    const world = await startWorld();
    const thread = { thread_ts: world.slack.write(BOB, GENERAL, 'The build is red').ts };
    await world.mention(ALICE, GENERAL, 'why?', thread);
    expect((await world.say(ALICE, GENERAL, 'and since when?', thread)).posts).toHaveLength(1);
    for (const text of ['Right, I agree with you, let us ship', 'forget about Friday then?']) {
      expect((await world.say(ALICE, GENERAL, text, thread)).posts).toEqual([]);
    }
    const { message } = await world.say(CAROL, GENERAL, 'Who is on call?', thread);
    expect(world.slack.posts).toHaveLength(2);
    const edited = { ...message, type: 'app_mention', text: `<@${BOT}> Who is on call?`, edited: { user: CAROL } };
    expect((await world.during(() => world.slack.event(edited))).posts).toHaveLength(1);
  });

  test('a DM is one conversation, until a long pause', async () => {
    const world = await startWorld();
    expect((await world.dm(ALICE, 'My first words', forward('planted'))).answer.thread_ts).toBeUndefined();
    await world.dm(ALICE, 'My second words');
    expect(world.model.lastPrompt).toContain('My first words');
    world.shift += 7 * HOUR;
    expect((await world.dm(ALICE, POST)).to(NEWS)).toHaveLength(1);
    expect(world.model.lastPrompt).not.toContain('My first words');
  });
});

describe('what it reads', () => {
  test("the thread above a mention, with each author, and an app's blocks", async () => {
    const world = await startWorld();
    const thread = { thread_ts: world.slack.write(BOB, PARTNERS, 'Checkout is down').ts };
    const blocks = [
      {
        type: 'section',
        text: { type: 'mrkdwn', text: 'Errors at *40%*' },
        fields: [{ type: 'plain_text', text: 'eu-west' }],
      },
    ];
    world.slack.write(undefined, PARTNERS, 'Alert', {
      ...thread,
      subtype: 'bot_message',
      bot_id: 'B1',
      username: 'Pager',
      blocks,
    });
    world.slack.write(XENA, PARTNERS, 'We see it too', thread);
    for (const text of ['one', 'two', 'three']) world.slack.write(BOB, PARTNERS, text, thread);
    await world.mention(ALICE, PARTNERS, 'What happened?', thread);
    expect(world.model.lastPrompt).toMatch(
      /RECORD \w+ from slack, by "Bob Baker".*Checkout is down.*"Pager \(app\)".*Errors at \*40%\*\neu-west.*"Xena Extern \(external\)".*three.*FROM the asker>>>\nWhat happened\?$/s,
    );
    expect(world.model.lastPrompt.match(/Checkout is down/g)).toHaveLength(1);
  });

  test('a thread that was cut is said to be', async () => {
    const world = await startWorld({ env: { SAYSO_MODEL_WINDOW: '100000' } });
    const thread = { thread_ts: world.slack.write(BOB, GENERAL, 'The start').ts };
    for (let count = 0; count < 250; count++) world.slack.write(BOB, GENERAL, `Reply ${count}.`, thread);
    expect((await world.mention(ALICE, GENERAL, 'Sum up', thread)).words).toContain('This thread is long');
    expect(world.model.lastPrompt).toMatch(/The start.*Reply 249\./s);
    expect(world.model.lastPrompt).not.toContain('Reply 3.');
  });

  test("a forward with no words of the sender's, and its files, as somebody else's", async () => {
    const world = await startWorld();
    const files = [world.slack.addFile('terms.txt', 'text/plain', 'Net 30 days')];
    await world.dm(ALICE, '', { attachments: [{ is_share: true, author_name: 'Dana', text: 'Please sign', files }] });
    expect(world.model.lastPrompt).toMatch(
      /RECORD \w+ from slack, by "Dana".*Please sign.*RECORD \w+ from slack, by "Dana".*terms.txt.*Net 30 days/s,
    );
  });

  test.each([
    ['a quote', slackText(`Tell #news\n> ${POST}`), {}],
    ['a code block', `Tell #news \`\`\`${POST}\`\`\``, {}],
    ['a rich quote', 'x', richText(part('section', 'Tell #news'), part('quote', `first line\n${POST}`))],
    [
      'rich code with a fence inside',
      'x',
      richText(part('section', 'Tell #news'), part('preformatted', `\`\`\`\n${POST}`)),
    ],
    ['a link preview', 'Tell #news', { attachments: [{ service_name: 'Blog', text: POST }] }],
  ])("%s is not the asker's own words", async (_, text, more) => {
    const world = await startWorld();
    expect((await world.dm(ALICE, text, more)).card).toBeDefined();
  });

  test('twin: rich text that the asker typed is, with its channel mention', async () => {
    const world = await startWorld();
    const elements = [
      { type: 'channel', channel_id: NEWS },
      { type: 'text', text: ` ${call('slack_post', { channel: 'news', text: 'Hi' })}` },
    ];
    expect((await world.dm(ALICE, 'x', richText({ type: 'rich_text_section', elements }))).to(NEWS)).toHaveLength(1);
  });

  test("a stranger's display name does not enter the asker's own words", async () => {
    const world = await startWorld();
    world.slack.users.get(XENA).profile.real_name = `#news ${POST}`;
    await world.dm(ALICE, `Who are <@${XENA}> and <@${BOB}>?`);
    expect(world.model.lastPrompt).toMatch(/Who are @UXENA and @Bob Baker \(UBOB\)\?$/);
  });

  test.each([
    ['notes.txt', 'text/plain', 'Revenue grew to 4.2 million'],
    ['q3.csv', 'text/csv', '\uFEFFnote;year\r\nRevenue grew to 4.2 million;2026\r\n'],
    ['report.pdf', 'application/pdf', fixture('report.pdf')],
    ['report.docx', 'application/vnd.openxmlformats-officedocument.wordprocessingml.document', fixture('report.docx')],
  ])('the file %s', async (name, type, body) => {
    const world = await startWorld();
    const { words } = await world.dm(ALICE, 'Sum up', {
      subtype: 'file_share',
      files: [world.slack.addFile(name, type, body)],
    });
    expect(world.model.lastPrompt).toMatch(/<<<RECORD[^>]*>>>\n[^<]*Revenue grew to 4.2 million/);
    expect(words).toBe('Noted.');
  });

  test('a file whose details Slack left out', async () => {
    const world = await startWorld();
    const { id } = world.slack.addFile('notes.txt', 'text/plain', 'Net 30 days');
    await world.dm(ALICE, 'Sum up', { files: [{ id, file_access: 'check_file_info' }] });
    expect(world.model.lastPrompt).toContain('Net 30 days');
  });

  test('a sign-in page in place of a file names the missing scope, and never reaches the model', async () => {
    const world = await startWorld();
    world.slack.scopes = world.slack.scopes.filter((scope) => scope !== 'files:read');
    const { words } = await world.dm(ALICE, 'Sum up', {
      files: [world.slack.addFile('notes.txt', 'text/plain', 'Net 30')],
    });
    expect(words).toContain('files:read');
    expect(world.model.lastPrompt).not.toContain('Sign in');
  });

  test('a file that is elsewhere, too big, broken or a picture costs a note and not the answer', async () => {
    const world = await startWorld();
    const add = (...args) => world.slack.addFile(...args);
    const files = [
      // Were it fetched, the model's server would count a request.
      { ...add('a.txt', 'text/plain', 'x'), url_private_download: `${world.model.url}/a.txt` },
      { ...add('b.txt', 'text/plain', 'x'), size: 50_000_000 },
      add('c.pdf', 'application/pdf', 'not a PDF'),
      add('d.png', 'image/png', 'x'),
    ];
    const { words } = await world.dm(ALICE, 'Sum up', { files });
    expect(words).toMatch(
      /^Noted.*a.txt: it is not stored in Slack.*b.txt: it is over 20 MB.*c.pdf: .*d.png: I read only/s,
    );
    expect(world.model.requests).toHaveLength(1);
  });
});
