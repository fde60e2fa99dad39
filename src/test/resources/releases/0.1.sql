SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.attempt (
    batch text NOT NULL COLLATE pg_catalog."C",
    minion text NOT NULL COLLATE pg_catalog."C",
    step integer NOT NULL,
    attempt integer NOT NULL,
    jid text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    reason_code text,
    reason text,
    retcode integer,
    returned text,
    error text,
    late boolean NOT NULL,
    started_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone NOT NULL,
    CONSTRAINT attempt_state_is_known CHECK ((state = ANY (ARRAY['running'::text, 'succeeded'::text, 'failed'::text, 'timed_out'::text])))
);
CREATE TABLE public.batch (
    jid text NOT NULL COLLATE pg_catalog."C",
    origin text NOT NULL,
    retry_of text,
    master text NOT NULL,
    name text,
    fun text NOT NULL,
    steps integer DEFAULT 1 NOT NULL,
    tgt text NOT NULL,
    tgt_type text NOT NULL,
    metadata text NOT NULL,
    request bytea NOT NULL,
    credentials bytea,
    created_by text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    idempotency_key text,
    state text NOT NULL,
    reason_code text,
    reason text,
    warning text,
    window_size integer,
    pinging integer DEFAULT 0 NOT NULL,
    queued integer DEFAULT 0 NOT NULL,
    running integer DEFAULT 0 NOT NULL,
    succeeded integer DEFAULT 0 NOT NULL,
    failed integer DEFAULT 0 NOT NULL,
    timed_out integer DEFAULT 0 NOT NULL,
    down integer DEFAULT 0 NOT NULL,
    skipped integer DEFAULT 0 NOT NULL,
    started_at timestamp with time zone,
    finished_at timestamp with time zone,
    checkpoint text NOT NULL,
    expired boolean DEFAULT false NOT NULL,
    CONSTRAINT batch_finished_has_a_time CHECK (((finished_at IS NOT NULL) = (state = ANY (ARRAY['succeeded'::text, 'partial'::text, 'failed'::text, 'cancelled'::text])))),
    CONSTRAINT batch_finished_holds_no_slot CHECK (((finished_at IS NULL) OR (((pinging + queued) + running) = 0))),
    CONSTRAINT batch_from_the_gateway_has_credentials_until_it_ends CHECK (((credentials IS NOT NULL) = ((origin = ANY (ARRAY['local_async'::text, 'local_batch'::text])) AND (finished_at IS NULL)))),
    CONSTRAINT batch_jid_has_20_digits CHECK ((jid ~ '^[0-9]{20}$'::text)),
    CONSTRAINT batch_state_is_known CHECK ((state = ANY (ARRAY['scheduled'::text, 'pinging'::text, 'running'::text, 'paused'::text, 'stopping'::text, 'succeeded'::text, 'partial'::text, 'failed'::text, 'cancelled'::text])))
);
CREATE TABLE public.command (
    id bigint NOT NULL,
    batch text NOT NULL COLLATE pg_catalog."C",
    master text NOT NULL,
    command text NOT NULL
);
ALTER TABLE public.command ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.command_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.event (
    id bigint NOT NULL,
    batch text NOT NULL COLLATE pg_catalog."C",
    master text NOT NULL,
    data text NOT NULL
);
ALTER TABLE public.event ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.event_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.flyway_schema_history (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);
CREATE TABLE public.history (
    batch text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    at timestamp with time zone NOT NULL,
    actor text,
    kind text NOT NULL,
    text text NOT NULL
);
CREATE TABLE public.home (
    single boolean DEFAULT true NOT NULL,
    place text NOT NULL,
    labels text[] NOT NULL,
    CONSTRAINT home_has_one_row CHECK (single)
);
CREATE TABLE public.lease (
    master text NOT NULL,
    owner text,
    epoch bigint NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    server timestamp with time zone,
    problem text
);
CREATE TABLE public.minion (
    batch text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    reason_code text,
    reason text,
    group_name text,
    retcode integer,
    late boolean NOT NULL,
    started_at timestamp with time zone,
    finished_at timestamp with time zone,
    expected_millis bigint,
    phase text,
    step integer,
    attempt integer,
    jid text,
    slice integer,
    since timestamp with time zone,
    seen_running boolean,
    incarnation text,
    CONSTRAINT minion_state_is_known CHECK ((state = ANY (ARRAY['pinging'::text, 'queued'::text, 'running'::text, 'succeeded'::text, 'failed'::text, 'timed_out'::text, 'down'::text, 'skipped'::text])))
)
WITH (fillfactor='50');
CREATE TABLE public.outbox (
    id bigint NOT NULL,
    batch text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    master text NOT NULL,
    data text,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.replica (
    id text NOT NULL,
    number integer NOT NULL,
    masters text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE public.replica_number
    START WITH 0
    INCREMENT BY 1
    MINVALUE 0
    MAXVALUE 999
    CACHE 1
    CYCLE;
CREATE TABLE public.webhook (
    receiver text NOT NULL,
    batch text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    status text NOT NULL,
    tries integer DEFAULT 0 NOT NULL,
    due_at timestamp with time zone DEFAULT now()
);
INSERT INTO public.attempt VALUES ('20261225125144577000', 'm1', 1, 1, '20261225125144577000', 'succeeded', NULL, NULL, 0, '"by m1"', NULL, false, '2026-12-25 12:51:44.932091+00', '2026-12-25 12:51:44.975554+00');
INSERT INTO public.attempt VALUES ('20261225125144577000', 'm2', 1, 1, '20261225125144577000', 'succeeded', NULL, NULL, 0, '"by m2"', NULL, false, '2026-12-25 12:51:44.978014+00', '2026-12-25 12:51:44.993337+00');
INSERT INTO public.attempt VALUES ('20261225125144577000', 'm3', 1, 1, '20261225125144577000', 'succeeded', NULL, NULL, 0, '"by m3"', NULL, false, '2026-12-25 12:51:44.978762+00', '2026-12-25 12:51:44.99928+00');
INSERT INTO public.attempt VALUES ('20261225125144577000', 'm4', 1, 1, '20261225125144577000', 'failed', 'job_failed', 'The job returned retcode 1.', 1, '"by m4"', 'by m4', false, '2026-12-25 12:51:45.014066+00', '2026-12-25 12:51:45.019179+00');
INSERT INTO public.attempt VALUES ('20261225125144577000', 'm4', 1, 2, '20261225125145021000', 'failed', 'job_failed', 'The job returned retcode 1.', 1, '"by m4"', 'by m4', false, '2026-12-25 12:51:45.019553+00', '2026-12-25 12:51:45.039822+00');
INSERT INTO public.attempt VALUES ('20261225125145084000', 'm1', 1, 1, '20261225125145084000', 'succeeded', NULL, NULL, 0, '"by m1"', NULL, false, '2026-12-25 12:51:45.131129+00', '2026-12-25 12:51:45.147241+00');
INSERT INTO public.attempt VALUES ('20261225125145084000', 'm1', 2, 1, '20261225125145151000', 'succeeded', NULL, NULL, 0, '"by m1"', NULL, false, '2026-12-25 12:51:45.151376+00', '2026-12-25 12:51:45.165842+00');
INSERT INTO public.attempt VALUES ('20261225125145308000', 'm1', 1, 1, '20261225125145308000', 'succeeded', NULL, NULL, 0, '"by m1"', NULL, false, '2026-12-25 12:51:45.332775+00', '2026-12-25 12:51:45.350308+00');
INSERT INTO public.batch VALUES ('20261225125145308000', 'api', NULL, 'default', 'running', 'slow.job', 1, '"*"', 'glob', '{}', '\x479610588c45bc44f1fcd97dc6978bd8c9014617ebb92163dace705b7caf4ca6db13e0c966ed68086fdc6e4a024bf08f04b7fd2eb9a45035c28f9f2f3f98f93a204b5c400209ddd9d9f3537dabe5f47097440331ec112146047828beb9e13a8d5752f38abbad785a862245795bb457879aa6d68f938b3462203ced0f43fba89bffb0b4a08198f48e55b4d4a7', NULL, 'portal', '2026-12-25 12:51:45.309591+00', NULL, 'running', 'stream_down', 'Waiting for a replica to take over this master.', NULL, 1, 0, 2, 1, 1, 0, 0, 0, 0, '2026-12-25 12:51:45.332775+00', NULL, '{"ping_jid":"20261225125145322000","answered":4,"notes":1,"slices":{"count":2,"open":0,"jids":{}},"controls":{"stop":null,"kill":false,"pause":null,"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null}},"stage":{"number":1,"of":1,"started":2},"budget":{"forgiven":0,"left":null},"turn":null,"expected_end":null}', false);
INSERT INTO public.batch VALUES ('20261225125144577000', 'api', NULL, 'default', 'finished', 'bad.job', 1, '"*"', 'glob', '{"ticket":"OPS-1"}', '\x47961058be877b77813112caba729cc5e61b2c28f1f9881782d96ede1f9223a923129f78d42d6e4ecbd2bd1f72b0aad108cdc114c6dfb396febf4912da5c33dccdcfd7c3daf0cf4ba47ae6bd84c1d4ce0bdadd03a23afaf4a342e3c084512a88e23d59354f9b218396da7beecd2e2a45c7d70cfd2b7cc950262d81184f0607e371a6a147a82fc8a79247718d6aaf61eb8c0c5ef707627ba83ddfaafc4ab39d921ddcb8d0f30eb98074df45151b91352d8d2cd9824f0722129a4bf369704ec20d8f29b14675c7', NULL, 'portal', '2026-12-25 12:51:44.57974+00', NULL, 'failed', 'minions_failed', '1 failed and 0 timed out, of 4 targeted.', NULL, 2, 0, 0, 0, 3, 1, 0, 0, 0, '2026-12-25 12:51:44.932091+00', '2026-12-25 12:51:45.039918+00', '{"ping_jid":"20261225125144884000","answered":4,"notes":2,"slices":{"count":4,"open":0,"jids":{"1.2":"20261225125145021000"}},"controls":{"stop":null,"kill":false,"pause":null,"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null}},"stage":{"number":1,"of":1,"started":4},"budget":{"forgiven":0,"left":null},"turn":null,"expected_end":null}', false);
INSERT INTO public.batch VALUES ('20261225125145394000', 'local_async', NULL, 'default', 'scheduled', 'late.job', 1, '"*"', 'glob', '{}', '\x47961058bf30653071b19d6fdf0813142a7b9bfc8fc9dcf690bc7d1b5368b307c765acc1b4704c8799f877f192c4a8a70074435ab3b0a48445beebbc747cbe30fc3445b01df6fcb76ff16fd2aecc3d9012688c19e307db5e77115088415bc5334052cfcad45b1251650ff780e2c51974854e8ea4786cb545b105a86761376e812c62372751a1e37599f8a30d04f6593ad9d06145359a4948c3b4b6b7a1910921980785674eaf5656e967b387031423622cc7', '\x479610587e741fed70366931f46786060ca1e458c467bd4015bd00e53a3ff09e865ee0c0aeb4a8cbbd32942962119b8d10e72bdacd8cf63453c0ea9f9395208a14', 'uyuni', '2026-12-25 12:51:45.395137+00', NULL, 'scheduled', 'not_before', 'It starts at 2999-01-01T00:00:00Z.', NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, '{"ping_jid":null,"answered":0,"notes":0,"slices":{"count":0,"open":0,"jids":{}},"controls":{"stop":null,"kill":false,"pause":null,"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null}},"stage":{"number":1,"of":1,"started":0},"budget":{"forgiven":0,"left":null},"turn":null,"expected_end":null}', false);
INSERT INTO public.batch VALUES ('20261225125145084000', 'api', NULL, 'default', 'paused', 'first.step,second.step', 2, '"*"', 'glob', '{}', '\x479610588183a0cd144c094aa6968050a53ff7fab11a5fb92c6e122615a3c56de72186cd28125d1e534abb7c75e4fec33e620f3d95d3c32f579bb7b92c757c403147cc083b68efd2c04cdc20f2c8e9920c704d0abaf341b850ee2a1a972b12f2bc0df1b51b4a193439f778149f8fae05107f4692178e175f15c633d39931c34822efa0c8bad24ae13f79c129b5d26541f48e137daedffba742600b9b192b9f001cbd7dd95bd7785baf308575b6bb90eda566b90e48d08a3febcedc18cb88ca667d0dd993648b5a555777352218d4902b491bc94b3bcd38c55387b157a2ee', NULL, 'portal', '2026-12-25 12:51:45.086129+00', NULL, 'paused', 'awaiting_approval', 'Stage 1 of 2 has ended. Resume to approve the next. Waiting for a replica to take over this master.', NULL, 2, 0, 3, 0, 1, 0, 0, 0, 0, '2026-12-25 12:51:45.131129+00', NULL, '{"ping_jid":"20261225125145098000","answered":4,"notes":3,"slices":{"count":2,"open":0,"jids":{"2.1":"20261225125145151000"}},"controls":{"stop":null,"kill":false,"pause":{"code":"AWAITING_APPROVAL","text":"Stage 1 of 2 has ended. Resume to approve the next."},"tuning":{"window":{"share":{"amount":50,"percent":true}},"delay":null,"rest":"PT0.1S","max_failures":{"amount":1,"percent":false}}},"stage":{"number":2,"of":2,"started":0},"budget":{"forgiven":0,"left":1},"turn":"r1","expected_end":null}', false);
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (1, '20261225125144577000', 'default', '{"jid":"20261225125144577000","state":"pinging","reason":"Connecting to the master''s event stream.","reason_code":"stream_down","window":null,"counts":{"targeted":0,"pinging":0,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (2, '20261225125144577000', 'default', '{"jid":"20261225125144577000","state":"pinging","reason":null,"reason_code":null,"window":null,"counts":{"targeted":0,"pinging":0,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (3, '20261225125144577000', 'default', '{"jid":"20261225125144577000","state":"running","reason":null,"reason_code":null,"window":2,"counts":{"targeted":4,"pinging":0,"queued":2,"running":2,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null},{"id":"m2","state":"running","reason":null,"reason_code":null},{"id":"m3","state":"queued","reason":null,"reason_code":null},{"id":"m4","state":"queued","reason":null,"reason_code":null}],"history":[{"at":"2026-12-25T12:51:44.932091Z","by":null,"kind":"started","text":"4 of 4 minions answered the ping."}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (4, '20261225125144577000', 'default', '{"jid":"20261225125144577000","state":"running","reason":null,"reason_code":null,"window":2,"counts":{"targeted":4,"pinging":0,"queued":1,"running":2,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"succeeded","reason":null,"reason_code":null},{"id":"m3","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (5, '20261225125144577000', 'default', '{"jid":"20261225125144577000","state":"running","reason":null,"reason_code":null,"window":2,"counts":{"targeted":4,"pinging":0,"queued":0,"running":1,"succeeded":3,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m2","state":"succeeded","reason":null,"reason_code":null},{"id":"m3","state":"succeeded","reason":null,"reason_code":null},{"id":"m4","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (6, '20261225125144577000', 'default', '{"jid":"20261225125144577000","state":"running","reason":null,"reason_code":null,"window":2,"counts":{"targeted":4,"pinging":0,"queued":0,"running":1,"succeeded":3,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m4","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (7, '20261225125144577000', 'default', '{"jid":"20261225125144577000","state":"failed","reason":"1 failed and 0 timed out, of 4 targeted.","reason_code":"minions_failed","window":2,"counts":{"targeted":4,"pinging":0,"queued":0,"running":0,"succeeded":3,"failed":1,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m4","state":"failed","reason":"The job returned retcode 1.","reason_code":"job_failed"}],"history":[{"at":"2026-12-25T12:51:45.039918Z","by":null,"kind":"finished","text":"Ended failed. 1 failed and 0 timed out, of 4 targeted."}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (8, '20261225125145084000', 'default', '{"jid":"20261225125145084000","state":"pinging","reason":null,"reason_code":null,"window":null,"counts":{"targeted":0,"pinging":0,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (9, '20261225125145084000', 'default', '{"jid":"20261225125145084000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":1,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null},{"id":"m2","state":"queued","reason":null,"reason_code":null},{"id":"m3","state":"queued","reason":null,"reason_code":null},{"id":"m4","state":"queued","reason":null,"reason_code":null}],"history":[{"at":"2026-12-25T12:51:45.131129Z","by":null,"kind":"started","text":"4 of 4 minions answered the ping."}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (10, '20261225125145084000', 'default', '{"jid":"20261225125145084000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":1,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (11, '20261225125145084000', 'default', '{"jid":"20261225125145084000","state":"paused","reason":"Stage 1 of 2 has ended. Resume to approve the next.","reason_code":"awaiting_approval","window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":0,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"succeeded","reason":null,"reason_code":null}],"history":[{"at":"2026-12-25T12:51:45.165934Z","by":null,"kind":"awaiting_approval","text":"Stage 1 of 2 has ended. Resume to approve the next."}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (12, '20261225125145084000', 'default', '{"jid":"20261225125145084000","state":"paused","reason":"Stage 1 of 2 has ended. Resume to approve the next.","reason_code":"awaiting_approval","window":2,"counts":{"targeted":4,"pinging":0,"queued":3,"running":0,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[{"at":"2026-12-25T12:51:45.274667Z","by":"portal","kind":"changed","text":"Changed batch to 50%, batch_wait to 0.1, max_failures to 1."}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (13, '20261225125145308000', 'default', '{"jid":"20261225125145308000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":1,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null},{"id":"m2","state":"queued","reason":null,"reason_code":null},{"id":"m3","state":"queued","reason":null,"reason_code":null},{"id":"m4","state":"queued","reason":null,"reason_code":null}],"history":[{"at":"2026-12-25T12:51:45.332775Z","by":null,"kind":"started","text":"4 of 4 minions answered the ping."}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (14, '20261225125145308000', 'default', '{"jid":"20261225125145308000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":2,"running":1,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"succeeded","reason":null,"reason_code":null},{"id":"m2","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (15, '20261225125145308000', 'default', '{"jid":"20261225125145308000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":2,"running":1,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (16, '20261225125145308000', 'default', '{"jid":"20261225125145308000","state":"running","reason":"Waiting for a replica to take over this master.","reason_code":"stream_down","window":1,"counts":{"targeted":4,"pinging":0,"queued":2,"running":1,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (17, '20261225125145394000', 'default', '{"jid":"20261225125145394000","state":"scheduled","reason":"It starts at 2999-01-01T00:00:00Z.","reason_code":"not_before","window":null,"counts":{"targeted":0,"pinging":0,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (18, '20261225125145084000', 'default', '{"jid":"20261225125145084000","state":"paused","reason":"Stage 1 of 2 has ended. Resume to approve the next. Waiting for a replica to take over this master.","reason_code":"awaiting_approval","window":2,"counts":{"targeted":4,"pinging":0,"queued":3,"running":0,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.flyway_schema_history VALUES (1, '1', 'batches', 'SQL', 'V1__batches.sql', 1203423846, 'postgres', '2026-12-25 12:51:43.574085', 59, true);
INSERT INTO public.history VALUES ('20261225125144577000', 1, '2026-12-25 12:51:44.932091+00', NULL, 'started', '4 of 4 minions answered the ping.');
INSERT INTO public.history VALUES ('20261225125144577000', 2, '2026-12-25 12:51:45.039918+00', NULL, 'finished', 'Ended failed. 1 failed and 0 timed out, of 4 targeted.');
INSERT INTO public.history VALUES ('20261225125145084000', 1, '2026-12-25 12:51:45.131129+00', NULL, 'started', '4 of 4 minions answered the ping.');
INSERT INTO public.history VALUES ('20261225125145084000', 2, '2026-12-25 12:51:45.165934+00', NULL, 'awaiting_approval', 'Stage 1 of 2 has ended. Resume to approve the next.');
INSERT INTO public.history VALUES ('20261225125145084000', 3, '2026-12-25 12:51:45.274667+00', 'portal', 'changed', 'Changed batch to 50%, batch_wait to 0.1, max_failures to 1.');
INSERT INTO public.history VALUES ('20261225125145308000', 1, '2026-12-25 12:51:45.332775+00', NULL, 'started', '4 of 4 minions answered the ping.');
INSERT INTO public.home VALUES (true, '7723223492398404261/16394', '{""}');
INSERT INTO public.lease VALUES ('default', NULL, 1, '2026-12-25 12:51:53.008119+00', '2026-12-25 12:51:37.735622+00', NULL);
INSERT INTO public.minion VALUES ('20261225125144577000', 'm1', 'succeeded', NULL, NULL, NULL, 0, false, '2026-12-25 12:51:44.932091+00', '2026-12-25 12:51:44.975554+00', NULL, 'none', 1, 1, '20261225125144577000', 1, '2026-12-25 12:51:44.932091+00', false, NULL);
INSERT INTO public.minion VALUES ('20261225125144577000', 'm2', 'succeeded', NULL, NULL, NULL, 0, false, '2026-12-25 12:51:44.932091+00', '2026-12-25 12:51:44.993337+00', NULL, 'none', 1, 1, '20261225125144577000', 1, '2026-12-25 12:51:44.978014+00', false, NULL);
INSERT INTO public.minion VALUES ('20261225125144577000', 'm3', 'succeeded', NULL, NULL, NULL, 0, false, '2026-12-25 12:51:44.978762+00', '2026-12-25 12:51:44.99928+00', NULL, 'none', 1, 1, '20261225125144577000', 2, '2026-12-25 12:51:44.978762+00', false, NULL);
INSERT INTO public.minion VALUES ('20261225125144577000', 'm4', 'failed', 'job_failed', 'The job returned retcode 1.', NULL, 1, false, '2026-12-25 12:51:45.00125+00', '2026-12-25 12:51:45.039822+00', NULL, 'none', 1, 2, '20261225125145021000', 4, '2026-12-25 12:51:45.019553+00', false, NULL);
INSERT INTO public.minion VALUES ('20261225125145084000', 'm2', 'queued', NULL, NULL, 'r1', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.minion VALUES ('20261225125145084000', 'm3', 'queued', NULL, NULL, 'r1', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.minion VALUES ('20261225125145084000', 'm4', 'queued', NULL, NULL, 'r2', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.minion VALUES ('20261225125145084000', 'm1', 'succeeded', NULL, NULL, 'r1', 0, false, '2026-12-25 12:51:45.131129+00', '2026-12-25 12:51:45.165842+00', NULL, 'none', 2, 1, '20261225125145151000', 2, '2026-12-25 12:51:45.151376+00', false, NULL);
INSERT INTO public.minion VALUES ('20261225125145308000', 'm3', 'queued', NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.minion VALUES ('20261225125145308000', 'm4', 'queued', NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.minion VALUES ('20261225125145308000', 'm1', 'succeeded', NULL, NULL, NULL, 0, false, '2026-12-25 12:51:45.332775+00', '2026-12-25 12:51:45.350308+00', NULL, 'none', 1, 1, '20261225125145308000', 1, '2026-12-25 12:51:45.332775+00', false, NULL);
INSERT INTO public.minion VALUES ('20261225125145308000', 'm2', 'running', NULL, NULL, NULL, NULL, false, '2026-12-25 12:51:45.352139+00', NULL, NULL, 'sent', 1, 1, '20261225125145308000', 2, '2026-12-25 12:51:45.352139+00', false, NULL);
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (1, '20261225125144577000', 'start', 'default', NULL, '2026-12-25 12:51:44.943791+00');
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (2, '20261225125144577000', 'done', 'default', NULL, '2026-12-25 12:51:45.045445+00');
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (3, '20261225125145084000', 'start', 'default', NULL, '2026-12-25 12:51:45.13281+00');
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (4, '20261225125145308000', 'start', 'default', NULL, '2026-12-25 12:51:45.334075+00');
INSERT INTO public.replica VALUES ('198c646d-55d2-43a3-bdf0-543d690496be', 0, 'default', '2026-12-25 12:51:45.423593+00');
SELECT pg_catalog.setval('public.command_id_seq', 1, true);
SELECT pg_catalog.setval('public.event_id_seq', 18, true);
SELECT pg_catalog.setval('public.outbox_id_seq', 4, true);
SELECT pg_catalog.setval('public.replica_number', 0, true);
ALTER TABLE ONLY public.attempt
    ADD CONSTRAINT attempt_pkey PRIMARY KEY (batch, minion, step, attempt);
ALTER TABLE ONLY public.batch
    ADD CONSTRAINT batch_pkey PRIMARY KEY (jid);
ALTER TABLE ONLY public.command
    ADD CONSTRAINT command_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.event
    ADD CONSTRAINT event_pkey PRIMARY KEY (batch, id);
ALTER TABLE ONLY public.flyway_schema_history
    ADD CONSTRAINT flyway_schema_history_pk PRIMARY KEY (installed_rank);
ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (batch, number);
ALTER TABLE ONLY public.home
    ADD CONSTRAINT home_pkey PRIMARY KEY (single);
ALTER TABLE ONLY public.lease
    ADD CONSTRAINT lease_master_epoch_key UNIQUE (master, epoch);
ALTER TABLE ONLY public.lease
    ADD CONSTRAINT lease_pkey PRIMARY KEY (master);
ALTER TABLE ONLY public.minion
    ADD CONSTRAINT minion_pkey PRIMARY KEY (batch, id);
ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (batch, kind);
ALTER TABLE ONLY public.replica
    ADD CONSTRAINT replica_number_key UNIQUE (number);
ALTER TABLE ONLY public.replica
    ADD CONSTRAINT replica_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.webhook
    ADD CONSTRAINT webhook_pkey PRIMARY KEY (batch, receiver, number);
CREATE INDEX attempt_awaiting_late_return ON public.attempt USING btree (jid, minion) WHERE (returned IS NULL);
CREATE INDEX batch_by_fun ON public.batch USING btree ("left"(fun, 100), jid);
CREATE UNIQUE INDEX batch_by_idempotency_key ON public.batch USING btree (created_by, idempotency_key) WHERE (idempotency_key IS NOT NULL);
CREATE INDEX batch_by_name ON public.batch USING btree ("left"(name, 100), jid) WHERE (name IS NOT NULL);
CREATE INDEX batch_expired ON public.batch USING btree (jid) WHERE expired;
CREATE INDEX batch_unfinished ON public.batch USING btree (master, jid) WHERE (finished_at IS NULL);
CREATE INDEX event_by_master ON public.event USING btree (master, id);
CREATE INDEX flyway_schema_history_s_idx ON public.flyway_schema_history USING btree (success);
CREATE INDEX minion_by_id ON public.minion USING btree (id, batch);
CREATE INDEX outbox_unsent ON public.outbox USING btree (master, id) WHERE (data IS NOT NULL);
CREATE INDEX webhook_due ON public.webhook USING btree (receiver, due_at) WHERE (due_at IS NOT NULL);
ALTER TABLE ONLY public.attempt
    ADD CONSTRAINT attempt_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.command
    ADD CONSTRAINT command_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.event
    ADD CONSTRAINT event_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.minion
    ADD CONSTRAINT minion_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.webhook
    ADD CONSTRAINT webhook_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
