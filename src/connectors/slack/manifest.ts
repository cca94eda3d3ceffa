export const REQUIRED_SCOPES = [
  'app_mentions:read',
  'channels:history',
  'channels:read',
  'chat:write',
  'files:read',
  'groups:history',
  'groups:read',
  'im:history',
  'im:read',
  'im:write',
  'mpim:history',
  'mpim:read',
  'users:read',
];

export const OPTIONAL_SCOPES = ['reactions:write', 'users:read.email'];

/** The Slack app that an admin creates. `agent` adds the agent view, which not every Slack plan has. */
export function slackManifest(agent: boolean): object {
  const description = "A team assistant that acts only on a person's say-so.";
  return {
    display_information: { name: 'Sayso', description },
    features: {
      bot_user: { display_name: 'Sayso', always_online: true },
      app_home: { home_tab_enabled: true, messages_tab_enabled: true, messages_tab_read_only_enabled: false },
      ...(agent && { agent_view: { agent_description: description } }),
    },
    oauth_config: {
      scopes: {
        bot: [...REQUIRED_SCOPES, ...OPTIONAL_SCOPES, ...(agent ? ['assistant:write'] : [])],
      },
    },
    settings: {
      socket_mode_enabled: true,
      interactivity: { is_enabled: true },
      event_subscriptions: {
        bot_events: [
          'app_home_opened',
          'app_mention',
          'channel_deleted',
          'channel_left',
          'channel_shared',
          'group_deleted',
          'group_left',
          'message.channels',
          'message.groups',
          'message.im',
          'message.mpim',
          'member_joined_channel',
          'member_left_channel',
          'user_change',
          ...(agent ? ['agent_session_stopped'] : []),
        ],
      },
    },
  };
}

/** Opens Slack's page for creating an app, with the manifest filled in. */
export function createAppLink(agent: boolean): string {
  return `https://api.slack.com/apps?new_app=1&manifest_json=${encodeURIComponent(JSON.stringify(slackManifest(agent))).replaceAll("'", '%27')}`;
}
