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
    troubled boolean GENERATED ALWAYS AS ((state = ANY (ARRAY['failed'::text, 'timed_out'::text, 'down'::text]))) STORED,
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
INSERT INTO public.attempt VALUES ('20261225134311785000', 'm1', 1, 1, '20261225134311785000', 'succeeded', NULL, NULL, 0, '"by m1"', NULL, false, '2026-12-25 13:43:12.100792+00', '2026-12-25 13:43:12.14471+00');
INSERT INTO public.attempt VALUES ('20261225134311785000', 'm2', 1, 1, '20261225134311785000', 'succeeded', NULL, NULL, 0, '"by m2"', NULL, false, '2026-12-25 13:43:12.100792+00', '2026-12-25 13:43:12.147162+00');
INSERT INTO public.attempt VALUES ('20261225134311785000', 'm3', 1, 1, '20261225134311785000', 'succeeded', NULL, NULL, 0, '"by m3"', NULL, false, '2026-12-25 13:43:12.147669+00', '2026-12-25 13:43:12.166349+00');
INSERT INTO public.attempt VALUES ('20261225134311785000', 'm4', 1, 1, '20261225134311785000', 'failed', 'job_failed', 'The job returned retcode 1.', 1, '"by m4"', 'by m4', false, '2026-12-25 13:43:12.147669+00', '2026-12-25 13:43:12.168364+00');
INSERT INTO public.attempt VALUES ('20261225134311785000', 'm4', 1, 2, '20261225134312170000', 'failed', 'job_failed', 'The job returned retcode 1.', 1, '"by m4"', 'by m4', false, '2026-12-25 13:43:12.169816+00', '2026-12-25 13:43:12.185452+00');
INSERT INTO public.attempt VALUES ('20261225134312224000', 'm1', 1, 1, '20261225134312224000', 'succeeded', NULL, NULL, 0, '"by m1"', NULL, false, '2026-12-25 13:43:12.270078+00', '2026-12-25 13:43:12.291861+00');
INSERT INTO public.attempt VALUES ('20261225134312224000', 'm1', 2, 1, '20261225134312293000', 'succeeded', NULL, NULL, 0, '"by m1"', NULL, false, '2026-12-25 13:43:12.293771+00', '2026-12-25 13:43:12.321472+00');
INSERT INTO public.attempt VALUES ('20261225134312443000', 'm1', 1, 1, '20261225134312443000', 'succeeded', NULL, NULL, 0, '"by m1"', NULL, false, '2026-12-25 13:43:12.466475+00', '2026-12-25 13:43:12.477456+00');
INSERT INTO public.batch VALUES ('20261225134312528000', 'local_async', NULL, 'default', 'scheduled', 'late.job', 1, '"*"', 'glob', '{}', '\x47961058ff18711fb493e72cad1d2dab6fd30684e6536f49129ba52cfd867f6c07fef9f84535d43ee9f53407e18e6f665fc91fa3209002777f581117a614d3172e28a53c602fc034fb82029370162e87e6887aa79a4744eb4ce911515be72959c339d63c6fdc4a1b6426a3f06d8d7fb923cf55caa3bd3953fc3d34c12b1dc4c909c4521b31c89ea2bcd968ef13143ba9a15cbd515f91ad37c0ddf4eaad24c6da6614cce1d9adfbb207b450c1fe7365fb5ff7', '\x47961058cfa4e16d5fca9d6e128e57f0efe993a459d3f2e17acb4972a54854d5d52aee94170b26e11caa87e9dcf33c66ccc9751c28bc813ad828efc77b871b5a03', 'uyuni', '2026-12-25 13:43:12.529127+00', NULL, 'scheduled', 'not_before', 'It starts at 2999-01-01T00:00:00Z.', NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, '{"ping_jid":null,"answered":0,"notes":0,"slices":{"count":0,"open":0,"jids":{}},"controls":{"stop":null,"kill":false,"pause":null,"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null}},"stage":{"number":1,"of":1,"started":0},"budget":{"forgiven":0,"left":null},"turn":null,"expected_end":null}', false);
INSERT INTO public.batch VALUES ('20261225134312224000', 'api', NULL, 'default', 'paused', 'first.step,second.step', 2, '"*"', 'glob', '{}', '\x4796105834304938e33ae607723927ec9b61bc94ce7bd88688130bed3f3064b5db1f0971c60d87f604c6e5ab41024253e0087c2bd64b9af337eefae0474aecb238035b3a3047b943b13e03426f107294947da7162482a387be92274ed40161a0c3b807616742a81cd1729e565cf334301caa7f9f76ca45709680f8daee5d57413f88693e1057dd36d02d5dbd823771e5ee6bc3879dd8bc5fc29086a56a151d40d846d61ea49020039b3b484360c2dd9b62706fc12a04198522fb456a59bc2a1d4ad509295731bfa799ddae5b8d54cab8715301ae6e11bc97aa9d30bbe2ed', NULL, 'portal', '2026-12-25 13:43:12.226371+00', NULL, 'paused', 'awaiting_approval', 'Stage 1 of 2 has ended. Resume to approve the next. Waiting for a replica to take over this master.', NULL, 2, 0, 3, 0, 1, 0, 0, 0, 0, '2026-12-25 13:43:12.270078+00', NULL, '{"ping_jid":"20261225134312242000","answered":4,"notes":3,"slices":{"count":2,"open":0,"jids":{"2.1":"20261225134312293000"}},"controls":{"stop":null,"kill":false,"pause":{"code":"AWAITING_APPROVAL","text":"Stage 1 of 2 has ended. Resume to approve the next."},"tuning":{"window":{"share":{"amount":50,"percent":true}},"delay":null,"rest":"PT0.1S","max_failures":{"amount":1,"percent":false}}},"stage":{"number":2,"of":2,"started":0},"budget":{"forgiven":0,"left":1},"turn":"r1","expected_end":null}', false);
INSERT INTO public.batch VALUES ('20261225134311785000', 'api', NULL, 'default', 'finished', 'bad.job', 1, '"*"', 'glob', '{"ticket":"OPS-1"}', '\x47961058f727b42a56b2f46fffab9fb6e64fc7f15cffee5dc8285a2876bebe56d6d2944c4365b31d530cf22545e0788d5167cfe6bd68878ea3eaf559b3a75c8ec07313f0036c8dc46d453dbfcc4c94c8b462a7957418bbd15465d532ff171fef23b702ed667dc9eff29595f3a68f684d767068503d6a96148b793b0e8504fda3ea8d94a690e8b5d0c2aa2f7bb1c370ac8f6f4258717468864f43b48aa6ea8ffd42962190a6eaf20839bcd7aef4ac8b3cdaffa12fe7a487e35c0ac33b0039a2c9c21997bf2b0c', NULL, 'portal', '2026-12-25 13:43:11.787154+00', NULL, 'failed', 'minions_failed', '1 failed and 0 timed out, of 4 targeted.', NULL, 2, 0, 0, 0, 3, 1, 0, 0, 0, '2026-12-25 13:43:12.100792+00', '2026-12-25 13:43:12.185535+00', '{"ping_jid":"20261225134312056000","answered":4,"notes":2,"slices":{"count":3,"open":0,"jids":{"1.2":"20261225134312170000"}},"controls":{"stop":null,"kill":false,"pause":null,"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null}},"stage":{"number":1,"of":1,"started":4},"budget":{"forgiven":0,"left":null},"turn":null,"expected_end":null}', false);
INSERT INTO public.batch VALUES ('20261225134312443000', 'api', NULL, 'default', 'running', 'slow.job', 1, '"*"', 'glob', '{}', '\x479610585018db7b238311a0190819414d0260c9ca59b0ec45001d6d8cf6aef6e594eba9d876189f49a77dac58360232ed01d4dfb3f1ea17668a5a94d197a2f2eeb5a7eee1ddf229809035343785071cda410ad7f2f5bd643cb2e897cb61c28d86c4d6843f7e293f01dd1810f55a3d731805c40b500f3262cf403db1da96815ede3c748bab684df9cad37a80', NULL, 'portal', '2026-12-25 13:43:12.445389+00', NULL, 'running', 'stream_down', 'Waiting for a replica to take over this master.', NULL, 1, 0, 2, 1, 1, 0, 0, 0, 0, '2026-12-25 13:43:12.466475+00', NULL, '{"ping_jid":"20261225134312456000","answered":4,"notes":1,"slices":{"count":2,"open":0,"jids":{}},"controls":{"stop":null,"kill":false,"pause":null,"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null}},"stage":{"number":1,"of":1,"started":2},"budget":{"forgiven":0,"left":null},"turn":null,"expected_end":null}', false);
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (1, '20261225134311785000', 'default', '{"jid":"20261225134311785000","state":"pinging","reason":"Connecting to the master''s event stream.","reason_code":"stream_down","window":null,"counts":{"targeted":0,"pinging":0,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (2, '20261225134311785000', 'default', '{"jid":"20261225134311785000","state":"pinging","reason":null,"reason_code":null,"window":null,"counts":{"targeted":0,"pinging":0,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (3, '20261225134311785000', 'default', '{"jid":"20261225134311785000","state":"running","reason":null,"reason_code":null,"window":2,"counts":{"targeted":4,"pinging":0,"queued":2,"running":2,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null},{"id":"m2","state":"running","reason":null,"reason_code":null},{"id":"m3","state":"queued","reason":null,"reason_code":null},{"id":"m4","state":"queued","reason":null,"reason_code":null}],"history":[{"at":"2026-12-25T13:43:12.100792Z","by":null,"kind":"started","text":"4 of 4 minions answered the ping."}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (4, '20261225134311785000', 'default', '{"jid":"20261225134311785000","state":"running","reason":null,"reason_code":null,"window":2,"counts":{"targeted":4,"pinging":0,"queued":0,"running":2,"succeeded":2,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"succeeded","reason":null,"reason_code":null},{"id":"m2","state":"succeeded","reason":null,"reason_code":null},{"id":"m3","state":"running","reason":null,"reason_code":null},{"id":"m4","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (5, '20261225134311785000', 'default', '{"jid":"20261225134311785000","state":"running","reason":null,"reason_code":null,"window":2,"counts":{"targeted":4,"pinging":0,"queued":0,"running":1,"succeeded":3,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m3","state":"succeeded","reason":null,"reason_code":null},{"id":"m4","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (6, '20261225134311785000', 'default', '{"jid":"20261225134311785000","state":"failed","reason":"1 failed and 0 timed out, of 4 targeted.","reason_code":"minions_failed","window":2,"counts":{"targeted":4,"pinging":0,"queued":0,"running":0,"succeeded":3,"failed":1,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m4","state":"failed","reason":"The job returned retcode 1.","reason_code":"job_failed"}],"history":[{"at":"2026-12-25T13:43:12.185535Z","by":null,"kind":"finished","text":"Ended failed. 1 failed and 0 timed out, of 4 targeted."}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (7, '20261225134312224000', 'default', '{"jid":"20261225134312224000","state":"pinging","reason":null,"reason_code":null,"window":null,"counts":{"targeted":0,"pinging":0,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (8, '20261225134312224000', 'default', '{"jid":"20261225134312224000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":1,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null},{"id":"m2","state":"queued","reason":null,"reason_code":null},{"id":"m3","state":"queued","reason":null,"reason_code":null},{"id":"m4","state":"queued","reason":null,"reason_code":null}],"history":[{"at":"2026-12-25T13:43:12.270078Z","by":null,"kind":"started","text":"4 of 4 minions answered the ping."}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (9, '20261225134312224000', 'default', '{"jid":"20261225134312224000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":1,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (10, '20261225134312224000', 'default', '{"jid":"20261225134312224000","state":"paused","reason":"Stage 1 of 2 has ended. Resume to approve the next.","reason_code":"awaiting_approval","window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":0,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"succeeded","reason":null,"reason_code":null}],"history":[{"at":"2026-12-25T13:43:12.321589Z","by":null,"kind":"awaiting_approval","text":"Stage 1 of 2 has ended. Resume to approve the next."}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (11, '20261225134312224000', 'default', '{"jid":"20261225134312224000","state":"paused","reason":"Stage 1 of 2 has ended. Resume to approve the next.","reason_code":"awaiting_approval","window":2,"counts":{"targeted":4,"pinging":0,"queued":3,"running":0,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[{"at":"2026-12-25T13:43:12.419822Z","by":"portal","kind":"changed","text":"Changed batch to 50%, batch_wait to 0.1, max_failures to 1."}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (12, '20261225134312443000', 'default', '{"jid":"20261225134312443000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":1,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null},{"id":"m2","state":"queued","reason":null,"reason_code":null},{"id":"m3","state":"queued","reason":null,"reason_code":null},{"id":"m4","state":"queued","reason":null,"reason_code":null}],"history":[{"at":"2026-12-25T13:43:12.466475Z","by":null,"kind":"started","text":"4 of 4 minions answered the ping."}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (13, '20261225134312443000', 'default', '{"jid":"20261225134312443000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":2,"running":1,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"succeeded","reason":null,"reason_code":null},{"id":"m2","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (14, '20261225134312443000', 'default', '{"jid":"20261225134312443000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":2,"running":1,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (15, '20261225134312528000', 'default', '{"jid":"20261225134312528000","state":"scheduled","reason":"It starts at 2999-01-01T00:00:00Z.","reason_code":"not_before","window":null,"counts":{"targeted":0,"pinging":0,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (16, '20261225134312224000', 'default', '{"jid":"20261225134312224000","state":"paused","reason":"Stage 1 of 2 has ended. Resume to approve the next. Waiting for a replica to take over this master.","reason_code":"awaiting_approval","window":2,"counts":{"targeted":4,"pinging":0,"queued":3,"running":0,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (17, '20261225134312443000', 'default', '{"jid":"20261225134312443000","state":"running","reason":"Waiting for a replica to take over this master.","reason_code":"stream_down","window":1,"counts":{"targeted":4,"pinging":0,"queued":2,"running":1,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.flyway_schema_history VALUES (1, '1', 'batches', 'SQL', 'V1__batches.sql', -337396476, 'postgres', '2026-12-25 13:43:10.895586', 55, true);
INSERT INTO public.history VALUES ('20261225134311785000', 1, '2026-12-25 13:43:12.100792+00', NULL, 'started', '4 of 4 minions answered the ping.');
INSERT INTO public.history VALUES ('20261225134311785000', 2, '2026-12-25 13:43:12.185535+00', NULL, 'finished', 'Ended failed. 1 failed and 0 timed out, of 4 targeted.');
INSERT INTO public.history VALUES ('20261225134312224000', 1, '2026-12-25 13:43:12.270078+00', NULL, 'started', '4 of 4 minions answered the ping.');
INSERT INTO public.history VALUES ('20261225134312224000', 2, '2026-12-25 13:43:12.321589+00', NULL, 'awaiting_approval', 'Stage 1 of 2 has ended. Resume to approve the next.');
INSERT INTO public.history VALUES ('20261225134312224000', 3, '2026-12-25 13:43:12.419822+00', 'portal', 'changed', 'Changed batch to 50%, batch_wait to 0.1, max_failures to 1.');
INSERT INTO public.history VALUES ('20261225134312443000', 1, '2026-12-25 13:43:12.466475+00', NULL, 'started', '4 of 4 minions answered the ping.');
INSERT INTO public.home VALUES (true, '7723236752848456853/16394', '{""}');
INSERT INTO public.lease VALUES ('default', NULL, 1, '2026-12-25 13:43:20.271533+00', '2026-12-25 13:43:05.257455+00', NULL);
INSERT INTO public.minion VALUES ('20261225134311785000', 'm1', 'succeeded', NULL, NULL, NULL, 0, false, '2026-12-25 13:43:12.100792+00', '2026-12-25 13:43:12.14471+00', NULL, 'none', 1, 1, '20261225134311785000', 1, '2026-12-25 13:43:12.100792+00', false, NULL, DEFAULT);
INSERT INTO public.minion VALUES ('20261225134311785000', 'm2', 'succeeded', NULL, NULL, NULL, 0, false, '2026-12-25 13:43:12.100792+00', '2026-12-25 13:43:12.147162+00', NULL, 'none', 1, 1, '20261225134311785000', 1, '2026-12-25 13:43:12.100792+00', false, NULL, DEFAULT);
INSERT INTO public.minion VALUES ('20261225134311785000', 'm3', 'succeeded', NULL, NULL, NULL, 0, false, '2026-12-25 13:43:12.147669+00', '2026-12-25 13:43:12.166349+00', NULL, 'none', 1, 1, '20261225134311785000', 2, '2026-12-25 13:43:12.147669+00', false, NULL, DEFAULT);
INSERT INTO public.minion VALUES ('20261225134311785000', 'm4', 'failed', 'job_failed', 'The job returned retcode 1.', NULL, 1, false, '2026-12-25 13:43:12.147669+00', '2026-12-25 13:43:12.185452+00', NULL, 'none', 1, 2, '20261225134312170000', 3, '2026-12-25 13:43:12.169816+00', false, NULL, DEFAULT);
INSERT INTO public.minion VALUES ('20261225134312224000', 'm2', 'queued', NULL, NULL, 'r1', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, DEFAULT);
INSERT INTO public.minion VALUES ('20261225134312224000', 'm3', 'queued', NULL, NULL, 'r1', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, DEFAULT);
INSERT INTO public.minion VALUES ('20261225134312224000', 'm4', 'queued', NULL, NULL, 'r2', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, DEFAULT);
INSERT INTO public.minion VALUES ('20261225134312224000', 'm1', 'succeeded', NULL, NULL, 'r1', 0, false, '2026-12-25 13:43:12.270078+00', '2026-12-25 13:43:12.321472+00', NULL, 'none', 2, 1, '20261225134312293000', 2, '2026-12-25 13:43:12.293771+00', false, NULL, DEFAULT);
INSERT INTO public.minion VALUES ('20261225134312443000', 'm3', 'queued', NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, DEFAULT);
INSERT INTO public.minion VALUES ('20261225134312443000', 'm4', 'queued', NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, DEFAULT);
INSERT INTO public.minion VALUES ('20261225134312443000', 'm1', 'succeeded', NULL, NULL, NULL, 0, false, '2026-12-25 13:43:12.466475+00', '2026-12-25 13:43:12.477456+00', NULL, 'none', 1, 1, '20261225134312443000', 1, '2026-12-25 13:43:12.466475+00', false, NULL, DEFAULT);
INSERT INTO public.minion VALUES ('20261225134312443000', 'm2', 'running', NULL, NULL, NULL, NULL, false, '2026-12-25 13:43:12.477865+00', NULL, NULL, 'sent', 1, 1, '20261225134312443000', 2, '2026-12-25 13:43:12.477865+00', false, NULL, DEFAULT);
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (1, '20261225134311785000', 'start', 'default', NULL, '2026-12-25 13:43:12.110415+00');
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (2, '20261225134311785000', 'done', 'default', NULL, '2026-12-25 13:43:12.19026+00');
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (3, '20261225134312224000', 'start', 'default', NULL, '2026-12-25 13:43:12.275362+00');
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (4, '20261225134312443000', 'start', 'default', NULL, '2026-12-25 13:43:12.467704+00');
INSERT INTO public.replica VALUES ('e7f2c104-00da-4038-93f7-c11c6a8c94b0', 0, 'default', '2026-12-25 13:43:12.553513+00');
SELECT pg_catalog.setval('public.command_id_seq', 1, true);
SELECT pg_catalog.setval('public.event_id_seq', 17, true);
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
CREATE INDEX minion_troubled ON public.minion USING btree (batch, id) WHERE troubled;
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
