# One Sayso on SQLite. docs/operations.md has the steps.
services:
  sayso:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 40s
    ports:
      - 127.0.0.1:4141:4141
    volumes:
      - data:/data
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true

volumes:
  data:
