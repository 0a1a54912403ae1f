CREATE TYPE "Role" AS ENUM ('owner', 'admin', 'member', 'viewer');

CREATE TABLE "User" (
  "id" TEXT NOT NULL,
  "name" TEXT NOT NULL,
  "handle" TEXT NOT NULL,
  "email" TEXT NOT NULL,
  "emailVerified" BOOLEAN NOT NULL DEFAULT false,
  "image" TEXT,
  "role" "Role" NOT NULL DEFAULT 'viewer',
  "monthlyCap" BIGINT,
  "aliases" TEXT NOT NULL DEFAULT '',
  "removedAt" TIMESTAMPTZ(3),
  "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  "updatedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);
CREATE UNIQUE INDEX "User_handle_key" ON "User"("handle");
CREATE UNIQUE INDEX "User_email_key" ON "User"("email");

CREATE TABLE "Session" (
  "id" TEXT NOT NULL,
  "token" TEXT NOT NULL,
  "userId" TEXT NOT NULL,
  "expiresAt" TIMESTAMPTZ(3) NOT NULL,
  "ipAddress" TEXT,
  "userAgent" TEXT,
  "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  "updatedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT "Session_pkey" PRIMARY KEY ("id")
);
CREATE UNIQUE INDEX "Session_token_key" ON "Session"("token");
CREATE INDEX "Session_userId_idx" ON "Session"("userId");

CREATE TABLE "Account" (
  "id" TEXT NOT NULL,
  "accountId" TEXT NOT NULL,
  "providerId" TEXT NOT NULL,
  "userId" TEXT NOT NULL,
  "accessToken" TEXT,
  "refreshToken" TEXT,
  "idToken" TEXT,
  "accessTokenExpiresAt" TIMESTAMPTZ(3),
  "refreshTokenExpiresAt" TIMESTAMPTZ(3),
  "scope" TEXT,
  "password" TEXT,
  "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  "updatedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT "Account_pkey" PRIMARY KEY ("id")
);
CREATE INDEX "Account_userId_idx" ON "Account"("userId");

CREATE TABLE "Verification" (
  "id" TEXT NOT NULL,
  "identifier" TEXT NOT NULL,
  "value" TEXT NOT NULL,
  "expiresAt" TIMESTAMPTZ(3) NOT NULL,
  "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  "updatedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT "Verification_pkey" PRIMARY KEY ("id")
);
CREATE INDEX "Verification_identifier_idx" ON "Verification"("identifier");

CREATE TABLE "ApiToken" (
  "id" TEXT NOT NULL,
  "hash" TEXT NOT NULL,
  "name" TEXT NOT NULL,
  "userId" TEXT NOT NULL,
  "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT "ApiToken_pkey" PRIMARY KEY ("id")
);
CREATE UNIQUE INDEX "ApiToken_hash_key" ON "ApiToken"("hash");

CREATE TABLE "Invitation" (
  "id" TEXT NOT NULL,
  "hash" TEXT NOT NULL,
  "role" "Role" NOT NULL,
  "spaceId" TEXT,
  "userId" TEXT,
  "createdById" TEXT,
  "expiresAt" TIMESTAMPTZ(3) NOT NULL,
  "usedAt" TIMESTAMPTZ(3),
  "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT "Invitation_pkey" PRIMARY KEY ("id")
);
CREATE UNIQUE INDEX "Invitation_hash_key" ON "Invitation"("hash");

CREATE TABLE "Provider" (
  "id" TEXT NOT NULL,
  "kind" TEXT NOT NULL,
  "baseUrl" TEXT,
  "sealedKey" TEXT,
  "models" JSONB NOT NULL,
  "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT "Provider_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "Setting" (
  "key" TEXT NOT NULL,
  "value" TEXT NOT NULL,
  CONSTRAINT "Setting_pkey" PRIMARY KEY ("key")
);

CREATE TABLE "Space" (
  "id" TEXT NOT NULL,
  "name" TEXT NOT NULL,
  "private" BOOLEAN NOT NULL DEFAULT false,
  "repoUrl" TEXT,
  "baseBranch" TEXT,
  "sealedCredential" TEXT,
  "deployPublicKey" TEXT,
  "setupCommand" TEXT,
  "allowedHosts" TEXT[],
  "sealedVariables" TEXT,
  "model" TEXT,
  "fastModel" TEXT,
  "goodModel" TEXT,
  "demo" BOOLEAN NOT NULL DEFAULT false,
  "monthlyCap" BIGINT NOT NULL DEFAULT 200000000,
  "goalCap" BIGINT NOT NULL DEFAULT 10000000,
  "sealedWebhook" TEXT,
  "quickCommands" TEXT NOT NULL DEFAULT '',
  "host" TEXT NOT NULL,
  "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT "Space_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "SpaceMember" (
  "spaceId" TEXT NOT NULL,
  "userId" TEXT NOT NULL,
  CONSTRAINT "SpaceMember_pkey" PRIMARY KEY ("spaceId", "userId")
);

CREATE TABLE "Agent" (
  "id" TEXT NOT NULL,
  "spaceId" TEXT NOT NULL,
  "name" TEXT NOT NULL,
  "instructions" TEXT NOT NULL DEFAULT '',
  "model" TEXT,
  "deniedTools" TEXT[],
  "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT "Agent_pkey" PRIMARY KEY ("id")
);
CREATE UNIQUE INDEX "Agent_spaceId_name_key" ON "Agent"("spaceId", "name");

CREATE TABLE "Conversation" (
  "id" TEXT NOT NULL,
  "spaceId" TEXT NOT NULL,
  "title" TEXT NOT NULL DEFAULT '',
  "createdById" TEXT NOT NULL,
  "parentId" TEXT,
  "archivedAt" TIMESTAMPTZ(3),
  "state" TEXT NOT NULL,
  "version" INTEGER NOT NULL DEFAULT 0,
  "epoch" INTEGER NOT NULL DEFAULT 0,
  "lastSeq" INTEGER NOT NULL DEFAULT 0,
  "headSeq" INTEGER NOT NULL DEFAULT 0,
  "dueAt" TIMESTAMPTZ(3),
  "leaseHolder" TEXT,
  "fence" INTEGER NOT NULL DEFAULT 0,
  "activeAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT "Conversation_pkey" PRIMARY KEY ("id")
);
CREATE INDEX "Conversation_spaceId_activeAt_idx" ON "Conversation"("spaceId", "activeAt");
CREATE INDEX "Conversation_dueAt_idx" ON "Conversation"("dueAt");
CREATE INDEX "Conversation_parentId_idx" ON "Conversation"("parentId");

CREATE TABLE "Entry" (
  "conversationId" TEXT NOT NULL,
  "seq" INTEGER NOT NULL,
  "parentSeq" INTEGER NOT NULL,
  "onPath" BOOLEAN NOT NULL DEFAULT true,
  "type" TEXT NOT NULL,
  "body" TEXT NOT NULL,
  "key" TEXT,
  "searchText" TEXT,
  "label" TEXT,
  "filesAfter" TEXT,
  "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT "Entry_pkey" PRIMARY KEY ("conversationId", "seq")
);
CREATE UNIQUE INDEX "Entry_conversationId_key_key" ON "Entry"("conversationId", "key");

CREATE TABLE "Plan" (
  "id" TEXT NOT NULL,
  "conversationId" TEXT NOT NULL,
  "revision" INTEGER NOT NULL,
  "callId" TEXT NOT NULL,
  "content" TEXT NOT NULL,
  "approvedById" TEXT,
  "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT "Plan_pkey" PRIMARY KEY ("id")
);
CREATE UNIQUE INDEX "Plan_conversationId_revision_key" ON "Plan"("conversationId", "revision");

CREATE TABLE "PlanComment" (
  "id" TEXT NOT NULL,
  "planId" TEXT NOT NULL,
  "passage" INTEGER NOT NULL,
  "authorId" TEXT NOT NULL,
  "text" TEXT NOT NULL,
  "resolved" BOOLEAN NOT NULL DEFAULT false,
  "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT "PlanComment_pkey" PRIMARY KEY ("id")
);
CREATE INDEX "PlanComment_planId_idx" ON "PlanComment"("planId");

CREATE TABLE "PersonalFile" (
  "userId" TEXT NOT NULL,
  "path" TEXT NOT NULL,
  "text" TEXT NOT NULL,
  CONSTRAINT "PersonalFile_pkey" PRIMARY KEY ("userId", "path")
);

CREATE TABLE "Skill" (
  "spaceId" TEXT NOT NULL,
  "name" TEXT NOT NULL,
  "index" TEXT NOT NULL,
  CONSTRAINT "Skill_pkey" PRIMARY KEY ("spaceId", "name")
);

CREATE TABLE "Plugin" (
  "spaceId" TEXT NOT NULL,
  "name" TEXT NOT NULL,
  "url" TEXT NOT NULL,
  "commit" TEXT NOT NULL,
  "index" TEXT NOT NULL,
  CONSTRAINT "Plugin_pkey" PRIMARY KEY ("spaceId", "name")
);

CREATE TABLE "McpServer" (
  "spaceId" TEXT NOT NULL,
  "name" TEXT NOT NULL,
  "plugin" TEXT,
  "sealedConfig" TEXT NOT NULL,
  "offer" TEXT NOT NULL,
  "problem" TEXT,
  CONSTRAINT "McpServer_pkey" PRIMARY KEY ("spaceId", "name")
);

CREATE TABLE "PartialReply" (
  "conversationId" TEXT NOT NULL,
  "callId" TEXT NOT NULL,
  "after" INTEGER NOT NULL,
  "text" TEXT NOT NULL,
  CONSTRAINT "PartialReply_pkey" PRIMARY KEY ("conversationId")
);

CREATE TABLE "Blob" (
  "hash" TEXT NOT NULL,
  "data" BYTEA NOT NULL,
  CONSTRAINT "Blob_pkey" PRIMARY KEY ("hash")
);

CREATE TABLE "SpaceBlob" (
  "spaceId" TEXT NOT NULL,
  "hash" TEXT NOT NULL,
  CONSTRAINT "SpaceBlob_pkey" PRIMARY KEY ("spaceId", "hash")
);
CREATE INDEX "SpaceBlob_hash_idx" ON "SpaceBlob"("hash");

CREATE TABLE "WorkerProcess" (
  "id" TEXT NOT NULL,
  "host" TEXT NOT NULL,
  "sandboxed" BOOLEAN NOT NULL,
  "aliveTo" TIMESTAMPTZ(3) NOT NULL,
  CONSTRAINT "WorkerProcess_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "Notification" (
  "id" TEXT NOT NULL,
  "userId" TEXT NOT NULL,
  "conversationId" TEXT NOT NULL,
  "kind" TEXT NOT NULL,
  "text" TEXT NOT NULL,
  "readAt" TIMESTAMPTZ(3),
  "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT "Notification_pkey" PRIMARY KEY ("id")
);
CREATE INDEX "Notification_userId_createdAt_idx" ON "Notification"("userId", "createdAt");

CREATE TABLE "ReadMark" (
  "conversationId" TEXT NOT NULL,
  "userId" TEXT NOT NULL,
  "seq" INTEGER NOT NULL,
  "seenAt" TIMESTAMPTZ(3) NOT NULL,
  CONSTRAINT "ReadMark_pkey" PRIMARY KEY ("conversationId", "userId")
);

CREATE TABLE "ModelCall" (
  "id" TEXT NOT NULL,
  "spaceId" TEXT NOT NULL,
  "conversationId" TEXT NOT NULL,
  "userId" TEXT NOT NULL,
  "model" TEXT NOT NULL,
  "purpose" TEXT NOT NULL,
  "cost" BIGINT,
  "settled" BOOLEAN NOT NULL DEFAULT false,
  "inputTokens" INTEGER NOT NULL DEFAULT 0,
  "cacheReadTokens" INTEGER NOT NULL DEFAULT 0,
  "cacheWriteTokens" INTEGER NOT NULL DEFAULT 0,
  "outputTokens" INTEGER NOT NULL DEFAULT 0,
  "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT "ModelCall_pkey" PRIMARY KEY ("id")
);
CREATE INDEX "ModelCall_spaceId_createdAt_idx" ON "ModelCall"("spaceId", "createdAt");
CREATE INDEX "ModelCall_conversationId_idx" ON "ModelCall"("conversationId");

CREATE TABLE "Spend" (
  "account" TEXT NOT NULL,
  "used" BIGINT NOT NULL DEFAULT 0,
  CONSTRAINT "Spend_pkey" PRIMARY KEY ("account")
);

CREATE TABLE "AuditEvent" (
  "id" TEXT NOT NULL,
  "userId" TEXT,
  "spaceId" TEXT,
  "action" TEXT NOT NULL,
  "detail" TEXT NOT NULL,
  "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT "AuditEvent_pkey" PRIMARY KEY ("id")
);
CREATE INDEX "AuditEvent_createdAt_idx" ON "AuditEvent"("createdAt");

ALTER TABLE "Session" ADD CONSTRAINT "Session_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "Account" ADD CONSTRAINT "Account_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "ApiToken" ADD CONSTRAINT "ApiToken_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "Invitation" ADD CONSTRAINT "Invitation_spaceId_fkey" FOREIGN KEY ("spaceId") REFERENCES "Space"("id") ON DELETE SET NULL ON UPDATE CASCADE;
ALTER TABLE "SpaceMember" ADD CONSTRAINT "SpaceMember_spaceId_fkey" FOREIGN KEY ("spaceId") REFERENCES "Space"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "SpaceMember" ADD CONSTRAINT "SpaceMember_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "Agent" ADD CONSTRAINT "Agent_spaceId_fkey" FOREIGN KEY ("spaceId") REFERENCES "Space"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "Conversation" ADD CONSTRAINT "Conversation_spaceId_fkey" FOREIGN KEY ("spaceId") REFERENCES "Space"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "Conversation" ADD CONSTRAINT "Conversation_parentId_fkey" FOREIGN KEY ("parentId") REFERENCES "Conversation"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "Entry" ADD CONSTRAINT "Entry_conversationId_fkey" FOREIGN KEY ("conversationId") REFERENCES "Conversation"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "Plan" ADD CONSTRAINT "Plan_conversationId_fkey" FOREIGN KEY ("conversationId") REFERENCES "Conversation"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "PlanComment" ADD CONSTRAINT "PlanComment_planId_fkey" FOREIGN KEY ("planId") REFERENCES "Plan"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "PersonalFile" ADD CONSTRAINT "PersonalFile_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "Skill" ADD CONSTRAINT "Skill_spaceId_fkey" FOREIGN KEY ("spaceId") REFERENCES "Space"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "Plugin" ADD CONSTRAINT "Plugin_spaceId_fkey" FOREIGN KEY ("spaceId") REFERENCES "Space"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "McpServer" ADD CONSTRAINT "McpServer_spaceId_fkey" FOREIGN KEY ("spaceId") REFERENCES "Space"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "PartialReply" ADD CONSTRAINT "PartialReply_conversationId_fkey" FOREIGN KEY ("conversationId") REFERENCES "Conversation"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "SpaceBlob" ADD CONSTRAINT "SpaceBlob_spaceId_fkey" FOREIGN KEY ("spaceId") REFERENCES "Space"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "SpaceBlob" ADD CONSTRAINT "SpaceBlob_hash_fkey" FOREIGN KEY ("hash") REFERENCES "Blob"("hash") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "Notification" ADD CONSTRAINT "Notification_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "Notification" ADD CONSTRAINT "Notification_conversationId_fkey" FOREIGN KEY ("conversationId") REFERENCES "Conversation"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "ReadMark" ADD CONSTRAINT "ReadMark_conversationId_fkey" FOREIGN KEY ("conversationId") REFERENCES "Conversation"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "ReadMark" ADD CONSTRAINT "ReadMark_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;
