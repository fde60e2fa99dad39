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
CREATE FUNCTION public.lists_minion(tgt text, pattern text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN (tgt ~~ '[%'::text) THEN (EXISTS (SELECT FROM json_array_elements_text((lists_minion.tgt)::json) name(value) WHERE (name.value ~ lists_minion.pattern))) ELSE NULL::boolean END;
CREATE FUNCTION public.metadata_value(metadata text, key text) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN ((replace(metadata, '\u0000'::text, '\ufffd'::text))::json ->> key);
CREATE FUNCTION public.raise_fence(version integer, further_tables regclass[] DEFAULT '{}'::regclass[]) RETURNS void
    LANGUAGE plpgsql
    SET lock_timeout TO '2s'
    AS $$
DECLARE
    tables regclass[] := further_tables
        || ARRAY(SELECT tgrelid::regclass FROM pg_trigger WHERE tgfoid = 'refuse_older_replica'::regproc);
    one regclass;
BEGIN
    LOOP
        BEGIN
            EXECUTE 'LOCK TABLE ' || array_to_string(tables, ', ');
            EXIT;
        EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
            RAISE WARNING 'The migration waits for a long transaction, such as a backup.';
            PERFORM pg_sleep(2);
        END;
    END LOOP;
    FOREACH one IN ARRAY tables LOOP
        EXECUTE format('CREATE OR REPLACE TRIGGER fence BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON %s '
                       'EXECUTE FUNCTION refuse_older_replica(%s)', one, version);
    END LOOP;
    -- The owner's next commit fails. Its lease runs out as usual, since until then it may publish what it has committed.
    UPDATE lease SET epoch = epoch + 1;
END $$;
CREATE FUNCTION public.refuse_older_replica() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF coalesce(nullif(current_setting('saltbatch.schema', true), '')::integer, 0) < TG_ARGV[0]::integer
            AND current_setting('application_name') NOT IN ('psql', 'pg_restore') THEN
        RAISE 'A newer release of Saltbatch has migrated this database, so this replica may change nothing. Replace it.'
            USING ERRCODE = CASE WHEN TG_TABLE_NAME IN ('replica', 'lease') THEN 'OLDER' ELSE '55000' END,
                  HINT = format('To change rows by hand, use psql, or first run: SET saltbatch.schema = %s', TG_ARGV[0]);
    END IF;
    RETURN NULL;
END $$;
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
    digest bigint,
    outline text,
    outline_digest bigint,
    run_on text COLLATE pg_catalog."C",
    sealed_return bytea,
    return_bytes integer,
    sealed_outline bytea
);
ALTER TABLE ONLY public.attempt ALTER COLUMN sealed_return SET STORAGE EXTERNAL;
ALTER TABLE ONLY public.attempt ALTER COLUMN sealed_outline SET STORAGE EXTERNAL;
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
    resolved_request bytea,
    submitter text NOT NULL,
    step_titles text NOT NULL,
    dry_run boolean NOT NULL,
    comment text,
    rollback_of text,
    has_rollback boolean NOT NULL,
    rollback_due boolean NOT NULL,
    calendar text,
    launch text,
    requester text,
    spec bytea,
    rollout text COLLATE pg_catalog."C",
    kind text DEFAULT 'first'::text NOT NULL,
    number integer DEFAULT 1 NOT NULL,
    changed_by text,
    series text,
    return_key bytea,
    has_returns boolean DEFAULT true NOT NULL,
    whole_secrets boolean DEFAULT false NOT NULL,
    typed text,
    phase text,
    phase_number integer,
    CONSTRAINT batch_finished_has_a_time CHECK (((finished_at IS NOT NULL) = (state = ANY (ARRAY['succeeded'::text, 'partial'::text, 'failed'::text, 'cancelled'::text])))),
    CONSTRAINT batch_finished_holds_no_slot CHECK (((finished_at IS NULL) OR (((pinging + queued) + running) = 0))),
    CONSTRAINT batch_from_the_gateway_has_credentials_until_it_ends CHECK (((credentials IS NOT NULL) = ((origin = ANY (ARRAY['local_async'::text, 'local_batch'::text])) AND (finished_at IS NULL)))),
    CONSTRAINT batch_has_a_rollout CHECK (((rollout IS NULL) = ((origin = 'preview'::text) OR expired))),
    CONSTRAINT batch_jid_has_20_digits CHECK ((jid ~ '^[0-9]{20}$'::text)),
    CONSTRAINT batch_kind_is_known CHECK ((kind = ANY (ARRAY['first'::text, 'retry'::text, 'catch_up'::text, 'rollback'::text]))),
    CONSTRAINT batch_state_is_known CHECK ((state = ANY (ARRAY['scheduled'::text, 'pinging'::text, 'running'::text, 'paused'::text, 'stopping'::text, 'succeeded'::text, 'partial'::text, 'failed'::text, 'cancelled'::text])))
);
CREATE TABLE public.calendar (
    name text NOT NULL COLLATE pg_catalog."C",
    definition text NOT NULL,
    version bigint NOT NULL,
    updated_by text NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    text text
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
CREATE TABLE public.ended_session (
    id text NOT NULL,
    expires_at timestamp with time zone NOT NULL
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
CREATE TABLE public.firing (
    schedule text NOT NULL COLLATE pg_catalog."C",
    due_at timestamp with time zone NOT NULL,
    outcome text NOT NULL,
    batch text,
    text text NOT NULL,
    CONSTRAINT firing_outcome_is_known CHECK ((outcome = ANY (ARRAY['launched'::text, 'skipped'::text, 'failed'::text])))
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
CREATE TABLE public.freeze_history (
    master text NOT NULL,
    number integer NOT NULL,
    frozen boolean NOT NULL,
    actor text NOT NULL,
    comment text,
    at timestamp with time zone NOT NULL
);
CREATE TABLE public.history (
    batch text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    at timestamp with time zone NOT NULL,
    actor text,
    kind text NOT NULL,
    text text NOT NULL,
    comment text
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
    problem text,
    stream text,
    peers text,
    gateway_peer text
);
CREATE TABLE public.master_freeze (
    master text NOT NULL,
    comment text NOT NULL,
    frozen_by text NOT NULL,
    frozen_at timestamp with time zone NOT NULL,
    number integer DEFAULT 1 NOT NULL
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
    course text,
    rescued boolean DEFAULT false NOT NULL,
    untouched boolean DEFAULT false NOT NULL,
    delivery text,
    CONSTRAINT minion_state_is_known CHECK ((state = ANY (ARRAY['pinging'::text, 'queued'::text, 'running'::text, 'succeeded'::text, 'failed'::text, 'timed_out'::text, 'down'::text, 'skipped'::text])))
)
WITH (fillfactor='50');
CREATE TABLE public.outbox (
    id bigint NOT NULL,
    batch text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    master text NOT NULL,
    data text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    peer text
);
ALTER TABLE public.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.phased_rollout (
    id text NOT NULL COLLATE pg_catalog."C",
    request bytea NOT NULL,
    launch text,
    masters_at_once integer NOT NULL,
    approval boolean NOT NULL,
    requester text NOT NULL,
    round text NOT NULL
);
CREATE TABLE public.pool (
    name text NOT NULL COLLATE pg_catalog."C",
    id text DEFAULT gen_random_uuid() NOT NULL,
    master text NOT NULL,
    definition bytea NOT NULL,
    text bytea,
    version bigint NOT NULL,
    updated_by text NOT NULL,
    updated_at timestamp with time zone NOT NULL
);
CREATE TABLE public.pool_check (
    pool text NOT NULL,
    facts text NOT NULL
);
CREATE TABLE public.pool_history (
    id bigint NOT NULL,
    pool text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone NOT NULL,
    actor text NOT NULL,
    kind text NOT NULL,
    minion text,
    batch text,
    comment text,
    pending boolean NOT NULL,
    CONSTRAINT pool_history_kind_is_known CHECK ((kind = ANY (ARRAY['stored'::text, 'deleted'::text, 'cleared'::text, 'forgotten'::text, 'ignored'::text])))
);
ALTER TABLE public.pool_history ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.pool_history_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.pool_member (
    pool text NOT NULL,
    minion text NOT NULL COLLATE pg_catalog."C",
    group_name text,
    confirmed boolean NOT NULL,
    state text NOT NULL,
    since timestamp with time zone NOT NULL,
    exit_code integer,
    batch text,
    failed_batch text,
    failed_rollout text,
    failed_at timestamp with time zone,
    CONSTRAINT pool_member_failure_is_whole CHECK ((num_nulls(failed_batch, failed_rollout, failed_at) = ANY (ARRAY[0, 3]))),
    CONSTRAINT pool_member_state_is_known CHECK ((state = ANY (ARRAY['available'::text, 'at_work'::text, 'unchecked'::text, 'down'::text, 'unhealthy'::text, 'unknown'::text, 'failed'::text, 'forgotten'::text])))
)
WITH (fillfactor='50');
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
CREATE TABLE public.return_sample (
    batch text NOT NULL COLLATE pg_catalog."C",
    step integer NOT NULL,
    sealed bytea NOT NULL
);
CREATE TABLE public.rollout (
    id text NOT NULL COLLATE pg_catalog."C",
    master text NOT NULL,
    template text,
    dry_run boolean NOT NULL,
    wait_millis bigint,
    state text DEFAULT 'running'::text NOT NULL,
    reason_code text,
    reason text,
    counts text,
    decided integer DEFAULT 0 NOT NULL,
    notes integer DEFAULT 0 NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    waits_until timestamp with time zone,
    awaited text[] DEFAULT '{}'::text[] NOT NULL,
    back text[] DEFAULT '{}'::text[] NOT NULL,
    pause text,
    stop_code text,
    stop text,
    due_at timestamp with time zone,
    finished_at timestamp with time zone,
    masters text[],
    drained text[] DEFAULT '{}'::text[] NOT NULL,
    cleanup_owed boolean DEFAULT false NOT NULL,
    CONSTRAINT rollout_finished_has_a_time CHECK (((finished_at IS NULL) = (state = ANY (ARRAY['running'::text, 'rolling_back'::text, 'waiting_for_down'::text, 'paused'::text])))),
    CONSTRAINT rollout_state_is_known CHECK ((state = ANY (ARRAY['running'::text, 'rolling_back'::text, 'waiting_for_down'::text, 'paused'::text, 'succeeded'::text, 'partial'::text, 'failed'::text, 'cancelled'::text, 'rolled_back'::text, 'rollback_failed'::text])))
);
CREATE TABLE public.rollout_history (
    rollout text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    at timestamp with time zone NOT NULL,
    actor text,
    kind text NOT NULL,
    text text NOT NULL,
    comment text
);
CREATE TABLE public.rollout_news (
    rollout text NOT NULL COLLATE pg_catalog."C",
    minion text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    phase integer
);
CREATE TABLE public.rollout_phase (
    rollout text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    name text,
    master text NOT NULL,
    fun text NOT NULL,
    calendar text,
    facts text NOT NULL,
    bounds text,
    status text NOT NULL,
    preview text COLLATE pg_catalog."C",
    version integer DEFAULT 0 NOT NULL,
    waits_until timestamp with time zone,
    awaited text[] DEFAULT '{}'::text[] NOT NULL
);
CREATE TABLE public.schedule (
    name text NOT NULL COLLATE pg_catalog."C",
    version bigint NOT NULL,
    template text NOT NULL,
    definition bytea NOT NULL,
    due_at timestamp with time zone,
    lost_until timestamp with time zone,
    editor text NOT NULL,
    updated_by text NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    secrets text,
    text bytea
);
CREATE TABLE public.stream_cursor (
    master text NOT NULL,
    cursor text NOT NULL
);
CREATE TABLE public.template (
    name text NOT NULL COLLATE pg_catalog."C",
    version bigint NOT NULL,
    latest boolean NOT NULL,
    definition bytea NOT NULL,
    launcher_roles text NOT NULL,
    updated_by text NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    text bytea
);
CREATE TABLE public.webhook (
    id bigint NOT NULL,
    receiver text NOT NULL,
    type text NOT NULL,
    at timestamp with time zone NOT NULL,
    rollout text COLLATE pg_catalog."C",
    batch text COLLATE pg_catalog."C",
    number integer,
    facts text NOT NULL,
    tries integer DEFAULT 0 NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.webhook ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.webhook_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.webhook_turn (
    receiver text NOT NULL,
    next_at timestamp with time zone NOT NULL
);
INSERT INTO public.attempt VALUES ('20270102131104005000', 'm1', 1, 1, '20270102131104005000', 'succeeded', NULL, NULL, 0, NULL, NULL, false, '2027-01-02 13:11:04.302048+00', '2027-01-02 13:11:04.375896+00', -8714203041815523214, NULL, NULL, NULL, '\xb8fff526ae23d3b851f33242974325e5a7e1ed64af78d2826f6fd2bb936b6dfc2b59ec0d2881f9dd', 7, NULL);
INSERT INTO public.attempt VALUES ('20270102131104005000', 'm2', 1, 1, '20270102131104005000', 'succeeded', NULL, NULL, 0, NULL, NULL, false, '2027-01-02 13:11:04.383077+00', '2027-01-02 13:11:04.383743+00', 2752127530782218834, NULL, NULL, NULL, '\xb8fff526285594dd523226fad1e61ccdb80b1fe462c5340cd2a680999c011ae95f6c7aa2dbb8bd7d', 7, NULL);
INSERT INTO public.attempt VALUES ('20270102131104005000', 'm3', 1, 1, '20270102131104005000', 'succeeded', NULL, NULL, 0, NULL, NULL, false, '2027-01-02 13:11:04.384157+00', '2027-01-02 13:11:04.406337+00', -3571092210624665222, NULL, NULL, NULL, '\xb8fff526541a8d508e6f5cb57d3347c821147332c4fd6d7ac296f1c8d22defdf13cbde3252d33c53', 7, NULL);
INSERT INTO public.attempt VALUES ('20270102131104005000', 'm4', 1, 1, '20270102131104005000', 'failed', 'job_failed', 'The job returned retcode 1.', 1, NULL, NULL, false, '2027-01-02 13:11:04.384157+00', '2027-01-02 13:11:04.406558+00', 992500571166550682, NULL, NULL, NULL, '\xb8fff52695ce4ae78f13e43fcdd6df3e5847a10d642e2ab4c92ddc8ce7253b7ac43c85cb9c49e643', 7, '\xb8fff526f166295bc391701ffe598ad272b5c532ff1b2d0ebfa31d26219aee7932bc72ff88c2ded947c78a9acd5efb4695866d69972de8ebc8be1bd097691318dbdfc54f55193e1770912137d98c');
INSERT INTO public.attempt VALUES ('20270102131104005000', 'm4', 1, 2, '20270102131104409000', 'failed', 'job_failed', 'The job returned retcode 1.', 1, NULL, NULL, false, '2027-01-02 13:11:04.408619+00', '2027-01-02 13:11:04.434649+00', 992500571166550682, NULL, NULL, NULL, '\xb8fff5265b5d9ef641aef86c58eb374ad66ca6992781f30785a5c37ba09f8b484ed56459b22f7de4', 7, '\xb8fff526677ca921fc337f0b9a268ae7c803fcaf2ea670b41492129ec8dc453c43796650b4327d0f27bb84f189e92a4d23d7ec80ae11c3ae60b760d495b0b903708b2ae381ef288a08d379e61b11');
INSERT INTO public.attempt VALUES ('20270102131104513000', 'm1', 1, 1, '20270102131104513000', 'succeeded', NULL, NULL, 0, NULL, NULL, false, '2027-01-02 13:11:04.561989+00', '2027-01-02 13:11:04.587666+00', 5165303963950089786, NULL, NULL, NULL, '\x85ce48189ba164cbf0171bd6d858e43ac3fee3e6bbe1407baa235c03216f0d9c14f2d5be45e4a4a9', 7, NULL);
INSERT INTO public.attempt VALUES ('20270102131104513000', 'm1', 2, 1, '20270102131104588000', 'succeeded', NULL, NULL, 0, NULL, NULL, false, '2027-01-02 13:11:04.610472+00', '2027-01-02 13:11:04.611231+00', 5165303963950089786, NULL, NULL, NULL, '\x85ce48187b3e01195faeb40e77b582dde0f459217d4bc6650a8afba2257f22345fbb38a8ac4f46a9', 7, NULL);
INSERT INTO public.attempt VALUES ('20270102131104764000', 'm1', 1, 1, '20270102131104764000', 'succeeded', NULL, NULL, 0, NULL, NULL, false, '2027-01-02 13:11:04.83204+00', '2027-01-02 13:11:04.833789+00', -7891037842144370084, NULL, NULL, NULL, '\x44b3394d32110fb608461e1556d48c0a5c678f961d98eee11ad8d8b71002fb2b8aeb1822caf1c17d', 7, NULL);
INSERT INTO public.attempt VALUES ('20270102131105910000', 'm1', 1, 1, '20270102131105910000', 'succeeded', NULL, NULL, 0, NULL, NULL, false, '2027-01-02 13:11:05.975756+00', '2027-01-02 13:11:05.975806+00', -2403371467499333904, NULL, NULL, NULL, '\x1192fa4ee1dd66d7e84ea418742bf88aaf0e83d7f58b48f02972e29094187f19ca7482bd80cd68b0', 7, NULL);
INSERT INTO public.attempt VALUES ('20270102131106131000', 'm1', 1, 1, '20270102131106131000', 'succeeded', NULL, NULL, 0, NULL, NULL, false, '2027-01-02 13:11:06.184842+00', '2027-01-02 13:11:06.185559+00', -1728868744825393758, NULL, NULL, NULL, '\x908b0fd573556fb9e4c976d17730b3355b1be5b02a66ab98ca62cc2e2ecf9f8c5fc9a238674df691', 7, NULL);
INSERT INTO public.attempt VALUES ('20270102131106296000', 'm1', 1, 1, '20270102131106296000', 'succeeded', NULL, NULL, 0, NULL, NULL, false, '2027-01-02 13:11:06.425491+00', '2027-01-02 13:11:06.44073+00', 6051046827543495343, NULL, NULL, NULL, '\x2443bd9f7fc5feed2d111c603d8efd7e4ff901aaa821b8c093df215beae2db5b895900ae8520ba92', 7, NULL);
INSERT INTO public.batch VALUES ('20270102131104005000', 'api', NULL, 'default', 'finished', 'bad.job', 1, '"*"', 'glob', '{"ticket":"OPS-1"}', '\x479610582df29b2419eb7be6c8fa6b4e71181512e3148c6a0e30dc2f9a908a0784e8493c8f24cfecc20de2ead34658beb65dd205a89d06a47a13b4e27d49d72e62a5a395f58c82a8e9a0d083b9dba23ff8d7a21b4beabcc853534844caa5b5deff480a79386539d631f6dc1e1958a4d006a5d8a9c22f364a1dd41e57bd831a4a1426bb34b3fb7b44c173ff1613e99048804568f26f2b3a02466f0049ceaaedaf8fa4a270defd2a85a09c8ce3795f71ef3491ae1ce2177910e1abf2c6e536aee255c47fc6f7f3', NULL, 'portal', '2027-01-02 13:11:04.010373+00', NULL, 'failed', 'minions_failed', '1 failed and 0 timed out, of 4 targeted.', NULL, 2, 0, 0, 0, 3, 1, 0, 0, 0, '2027-01-02 13:11:04.302048+00', '2027-01-02 13:11:04.435962+00', '{"ping_jid":"20270102131104231000","answered":4,"begun_early":null,"notes":2,"slices":{"count":3,"open":0,"jids":{"1.2":"20270102131104409000"},"last":null},"controls":{"stop":null,"kill":false,"pause":null,"further_holds":[],"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null,"not_after":null},"hold_changes":0},"stage":{"number":1,"of":1,"started":4},"budget":{"forgiven":0,"left":null},"turn":null,"expected_end":null,"openings":null,"gates":null,"approval":null,"pools":null}', false, NULL, 'token:portal', '[{"name":null,"fun":"bad.job","place":{"part":"STEPS","number":1,"kind":"JOB","run_on":null,"run_on_limit":0,"condition":false,"work":true}}]', false, NULL, NULL, false, false, NULL, NULL, NULL, '\x4796105887fc2f78b4d055869770a51f56396af3c7e9e09f267a78fd595ee461c2e7654a1a5a586c778be0607018dc1044b59babb6b5d334c241e9d882047048ed7b093e58433b9d2b7ad6d7902a4aa235f6967a8bca0dc2d08a6907093c40a718122fda89f967bf8672217bdc811f3c7e67d8d162371eb3c901ab138f5f07fa8bbc9373ca05bc41beed8554eaef3053eec67ef512b5536b6914af2ec772d8ad07d5badc0124a9e58b9fae2bd52eafa7f726b68dcf780bc6fda9a633b7233a2e0104f48ad424fcca962e5779f32c36e54a5874adce9d66d3d54274f3d2e8860f1589e9e5fb15b1f2cd99236c65044e8ef716ec9011ae173748e5ff531857e5104fb80e775d3587c81550a4f5532ddefccada62eab558f770d736c950a9d0f44bcdf559b0aea35aabb06611f66a102771bf289beef505d5c4fed48c18e57336f1e21301bedf4627371c68c2d1989918a982c07e2ef78a81a08c19a34c4ea306dc931e80f083e1bb552288521c4e759eacf88d2ac106590f4aaecae1417c4220c6005b5454b8313c0b57a3057b79eb8085ee429eef41b400e30524ba30344aec9a5945aa5dbe55d702a6461056b69c46b90a908171265ec0156b82630e9054a51d209503c4fbcdfc385335d6781d733d161530a9e70f872cfc55ff792398cefe78698373e5737403fc8ab3b2b7ae0c888c6412220703446119b6e9f9d2601835279658513ba26100e753afab5f75c8592b365bcc3f259eafce465f9ea06c0934f94bc43ee92e52dbade9cf841bef58561dd325d371a9ac2abbb42e1b6fc9c54e65e5a61efc7240940c170459ac7ffd744fe218feb83e9363604c8ee1a6952d18df92f031d61b94b759ef0b885ae6a7f6800394566cbd62aeab050f49d092180f16b60b99641cefd91eba5404ee069f6b89118ccf8e0e56eeca327881893e183f4bdd98002e061a25ae8ce91c3228484b0f2b5ea29cf0961db35922bd2902f87e020ec6e7ac0a607e2efacea1e16568d7dda85412f5fefab0756f8f18e0c2f1f83a910a26c05804d3869432ee523182cd2f14b96bb496f8d1064a1c5833823e9bdc958bbea761461520a8cd4364620ec3e8caf0e6b765e4b4697066d1c26b9ddc9bc354da5631e5d49098ce3510d79533e26074d1c9b2f40f4029f972f57fc463744c735a5035dedd43648b984b592e1f919510d5cac0b0cd2e3b4a32c3f683635eeb95dc3682f7e608be75af32f0780b66277ca7ae5b744e4254bdb06e0f2d14ea033a2ce63169347540ecb027844e5a0f1bac321da9e71c17461f2e85a0df4d186c757ad37a658a2b318a5404702362bf69f667d6fa86b41074d4f318378e868d3e3c9cf84dfba1bb9ad47b401fc81675c394b4e4af779aabb4134d089e9d3091ad7801a6349ab5f7386e844da36b67cb974291c6278d5f1f21acf70d7807b370fe493154f3474f4325fc5133a4c4cefaf9f7a11ed7f7c9a44b5698f5005cd83f248afe5964e595ae8cdda9a1d60d7f569494825c69ac821e5cb033a2424fc8758debf35ae5b74fc0fa3e7b0b5cae8ce20726ceb75072bed9d9733cee00802b5ea1d2afb2536d3437e114fc1a2b50578a23b32492f7adc20c698872102a95363d1293b6ad7053da2cf4963a17b3bdfcd090b7f04df3ddffaed67b6eaa29dcc32984d4315cd4a4521bf8ca5d1c72ecff65bfd2a3831830278e2e5e6f6a8b114d9dc7b0751acc8a1cd284172ad18d75c69d51d8a64d3d243a0a397d3332e701a87baf14fad0a330dc5f98714e049f0bf92b5242f00841921533610940269ed8b9242e00a9a9d49965cc6f5e72abc0566ff8d95e53351fd26f422b7e47a50a1dcd4d4dcee247d855912b74b779a6ecf7edd36bb126e1c129541edd8fa99b854cf55c8d558b75e80855d806e4e4c8856e95ff53e4386b3d3349', '20270102131104005000', 'first', 1, NULL, NULL, '\x4796105834766d4da429e9fb3ceacdeabdbfb7b17c6b57ce17ae163c57d5a5c1a3421c0111e05b2cd2b3c58525e80539c29f768a391fe14096c8b13dd6218405f8cb71f6af0dcb2e3a3b9491c567983aec98fd750aff8880113addf1b7cfec3f', true, false, NULL, NULL, NULL);
INSERT INTO public.batch VALUES ('20270102131105910000', 'api', NULL, 'default', 'undone', 'pkg.patch,pkg.undo', 1, '"m1"', 'glob', '{}', '\x47961058bef8794d21d522e79b64b1158660c8af24506d1c963690e10f1d6ce5fe501e159bdd51c9672860044578d5b4ae6dc3f1b70287a00f99d63ee31c2a5e799ba3fb36f537f2f3a1b0bd2af125af1a9d439d280a83d999819220fdaea2c82969a095a76d5a027018137b74c2a645fae369d297ce7314', NULL, 'portal', '2027-01-02 13:11:05.911792+00', NULL, 'succeeded', NULL, NULL, NULL, 1, 0, 0, 0, 1, 0, 0, 0, 0, '2027-01-02 13:11:05.959066+00', '2027-01-02 13:11:05.975995+00', '{"ping_jid":"20270102131105929000","answered":1,"begun_early":null,"notes":2,"slices":{"count":1,"open":0,"jids":{},"last":null},"controls":{"stop":null,"kill":false,"pause":null,"further_holds":[],"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null,"not_after":null},"hold_changes":0},"stage":{"number":1,"of":1,"started":1},"budget":{"forgiven":0,"left":null},"turn":null,"expected_end":null,"openings":null,"gates":null,"approval":null,"pools":null}', false, NULL, 'token:portal', '[{"name":null,"fun":"pkg.patch","place":{"part":"STEPS","number":1,"kind":"JOB","run_on":null,"run_on_limit":0,"condition":false,"work":true}}]', false, NULL, NULL, true, false, NULL, NULL, NULL, '\x479610588b044d83259628f41734cdfb946a01b2a7169c7fb0a8d1d16b1a858db7b4b2368026e167759370ee5b8af760ba01ccd83987fd36661efa6b6016fec8731114e61f5ad79bbc5444b9a51db9df06042dc2642f0bd692772f72b1fa587cd64f8dd4a2271445219a47af8fba0e847fa4ee1a0f8f10048b717c41490ebd2a6891c7cbf8925266063b579008a79d6a2c47291bbb7de00717abcb5c8305eb604a4683580b0d6023ebcc4e08e2bc1bb1f0863281d4c2a1cb6681eaa600ef27f60f2157fa236e8fcbdcc3b0e1f418a7d6ad907a25949a880e74a58c96cf717058f708bb65bb8ef723462f517eb874cc8f172d3d9e3f4db4caa43908a04cae4e2ac73df1acb45bb1e01f20f3c3dc5b188c45fc1ed1596b724d38249fa6158c8cd3233a9778b6cc16dabecb2149f44c5de00a9865bd58377a67cdfbb6e4048b570516a10489775d1bd6ef4fbec69d81c8c8bf0f94b01ebce2c809c3b7e070367250bf82d752d230e7877daa3194659b56f236d53fd38fa0fdd018b6f944c99b479dcd82812c826af3a1d46791f9f4872d6226317ce048514d45a795040169b731fea60758946cfe09eb7626bb2080e7508222e97abf0259d0c78cc76d33a2af49505fdfecd7120a10a49f762dc1e3a064c4ff848f777c59c74b9cd4c0bc821f7c8d7a71ec241178bec91717b5d9f1aecf68acfde7ea0abf6bb6f12d54bcfc5a69239244bda2c53a4e2cd3b19f79221c7de02bc5244813e3c3d56be9adea229cb59ad6a83ca119f49def73501c51c9959397cc7391809b66a22de3bc5a618b99d885522e3952635a8d1c4d8f2b3aadd9882bf864ba13aa56a31d23c9c05101157b09b68171134336769719918dbed7f2a6bbbc1efd7f074f6dd69edcce0ff52971a74e88a1d7b91ed3cf4a63f3f9bbfbb232cfc4e7cf4bd3f9d5276532cf373446b20b5afc8563efe633fb992d9a61d145abfe3d8655496f9415d32a02b878be2a07c798639ba1d191716ce5c637571f47b6b3c351b9fb9ca49648aa9bad22bec407db67f8b6a7e1a8689abf3cceaf5628debfff98b1c0fffcd1701c40ce13b73215a0df54cb29e4fff7c1da21d214b10c2d877563fedfd52a3d1549ce671b24def6c496ed3ae1319833d92451ccd2a193e2682d4736476628890cc740805ef10835688a7fd3c7281935e77f17b481f4d9f0e3838784b0e0e38c7598a5384144d2467e1660ea5fcb9b92d5556a73c6cea0438cd7462fe021090cde32902525788028ecb5265551b5269021dce67728b9e4c93f42930a2e22fb9f1d55c231b413c5224f60c2a507829568a6f10b21fa8ad65366c2b71df1da974438edaf5ab9e89067533bbb1ce3330b82ef3fcf8fc4497d5e31d3fce109d9e8d84cc086d2b3ba3d05749b3668f485b7e173e7a72bf46ed0291ac3e471b1756688418f001dcee2e9a92d4b8f45f451d696e2906c8d45db313b9491499394511432c30608f2e5eddb41e75d34514e56205e8b956eebc82d04b4a756fd314498e8b709dd8e2e5c42b47204d9aef33634a2d537f67090e9d8ba38d6905c3a4e4282044f2034d1c0e127ebb6bfad88c4574aa23355fd477bc48ee3a6a757122f8b24b5486053426fffb1084e04adafdaea53d7cf41ecbc141e53d22ce99a7ee9bc5eba43873750f1e393e2ce4b5a53fce3ccebe9f42982c8679b4609b641fd66ef53e9d9be19c6a2f2931b6b0319316f4f274bc738ee4f783cd6c2ba6684b41c024633a2b39eae08e4bfeaa95c95ee4cd17a3287420760cb57f33c363dc48ded07cf6bd3b51c566b66fcdf04141f61fc5ca0dba94dbb070700faa02fb91154f13999072ae54edd789d2eba6356e0b3b7b1d11d4e17d20c3f6e24e45561c0762a642cb75456831d78cadfebae76d74da14ea1266b75230faeb276a21590be0a037d2fe224c96d4b69e723667aed8f786bca8b2354ebc320e419eece6c2844c558a3a19e36edaf6dfe51be7d8edd65534d098c42bfc245026870f964f86d0c0a8f93dc90b5df617deda275ecd7d59db4f2a2581f1286f41078c10288efb5564e2bda8a6bf7091eb357a7a540b68d052a0f7250234737ff788e34cf7b77661556423290aead6c161765522e6f964ce54fdd61e5abf142defee02e67125be6abcc0f77ec3b1df908298b2159c24e7bb25644d1b456a4f2af09e6764bfa51b8b0bac42333ae5df1155bae718ab96ded62e5d87fbd6dc327735eab3c25a4e477ff2dda420085385f7e9d5d022568ae0362359224c9e27c37173b463d61108fc1e8d2df0496bd37c698e0ebb85142c93cad5f9ae0fc85274cf882d8a16e3a18da9bbd1c44f1872fcc043fe21d1391b9c832d66f81917961', '20270102131105910000', 'first', 1, NULL, NULL, '\x47961058c31b69b501d02674c492f10635441b4916d5e6fc231a4bc97b0e27a3984e88e5a846f851a7f026804437591084876675762c1a840d3b613772416e7b0d073eb638b45fa6f0a5b00aed717515dd68d7978d59fbc064738652a67795ee', true, false, NULL, NULL, NULL);
INSERT INTO public.batch VALUES ('20270102131106131000', 'api', NULL, 'default', 'rollback of undone', 'pkg.undo', 1, '["m1"]', 'list', '{}', '\x47961058523ec622e2f3403268f49807af8c748292ba8502d28d409d63ead83f74a991bb7674e3146fba445edde5ade9277a1c32e54002cf54d4436aea731a9eb2d9c916280157f007ea9950bf4909dc864691755bdc7c39bcf2cf74d24984f849918e57947dc3df7402498a6106c55dc612e4e545d0a87dc26084463c6df9678475fd74a6b0d51d1d2c80ba5852956b91640f9c0b6fea8542708ac4f21da22e529253', NULL, 'portal', '2027-01-02 13:11:06.134762+00', NULL, 'succeeded', NULL, NULL, NULL, 1, 0, 0, 0, 1, 0, 0, 0, 0, '2027-01-02 13:11:06.166435+00', '2027-01-02 13:11:06.185726+00', '{"ping_jid":"20270102131106146000","answered":1,"begun_early":null,"notes":2,"slices":{"count":1,"open":0,"jids":{},"last":null},"controls":{"stop":null,"kill":false,"pause":null,"further_holds":[],"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null,"not_after":null},"hold_changes":0},"stage":{"number":1,"of":1,"started":1},"budget":{"forgiven":0,"left":null},"turn":null,"expected_end":null,"openings":null,"gates":null,"approval":null,"pools":null}', false, NULL, 'token:portal', '[{"name":null,"fun":"pkg.undo","place":{"part":"STEPS","number":1,"kind":"JOB","run_on":null,"run_on_limit":0,"condition":false,"work":true}}]', false, NULL, '20270102131105910000', false, false, NULL, NULL, NULL, '\x47961058a1145cd05e5abaf3fa05c3ea09c0021ed4d2b5fb4fbb3d7b06debdfe47b6e458cefe0429f8b7eb11aee804680a37c98769cf55128b1d839614ecb58cb7e920ce54d76861bea15174c0d8a70f1502b51420f52795686c0d6a06f781f835f6444d6a348e76aaf8b4869551319359d38de8c6b0c529212ffcc4468a89730006a2a50cc360021c69a300b3023b47c7c3830c9186e68a324388588237dfd542ddb0779e3c4a4da95c3883d89f16b587e39aa4b46949d02c487394c914ae51c5a6e81c5725c2ace37f82279276e945157494b9db19b34101792efeb70557b4d6074d9119e2c7e8df31db2fb4296572dedc182cad08acfbdfc537f2db820011b95d6bbabb1d14ce562c56ee3bfdf4fea40949714b92b679f82dc779a93899e1dcd9c6af0c5818528af7d36ec8e76e12f646dde7643bbc1d2bb17255408f57380d3e9d9ff4140657355b3547494cd57dc0b4cbc31e0918b4a3cab7d5868a4e7d98933c794fee9f7137d122c52f5290af5607cfcc4c8086562c86d7bd0645a2f42ad4ac14f752c8a85cec56df93a9954836c607cd96fae9fe318249c176faf772d37ba5f852dcc0309b71d87678783ab54f55170bff82a6c17a8235f47cc56342971a58a614a7e7396dc5edb713dbedb49ae22887cbbc4b27c223678b2c6ca6c224910f8895f99857525c601e02de4883ee03584a5cdef4c0d40d79e72227a615029e7b0481c7fdb1fa87e4dc3df93721f57525ab8b383a86064d23510747a175fedde4c9fa0c3eded292d58eb4bc43292f6e94f64239dcc02f64e242f658e0163bf4f27155a72e7b70d3f56c5be45a0f1e8b59fe67de22c6bf71445a1d2e97ff4f51d2ff0748a38a00f3679f053132c1a66856f7b55d4512931c004be843736235893013e543863aa2a46f6a875c757a675645a93c7d76b86f60234d9f1bc04e9f69fd672b22d24bcc503cd669f2b8a9e5a8b33969161fe5cb297e46de7de5d4cdd6d0093e6d50002cd17dd64b05e291967d9bb4d595b920c5ed102d5f140e9a17cf3883c8903229fc017c56c05f30f4bdf4dbbd7f7b0756602032424ca486295be7df7c318065a9ad4d2cc35add52b3e90a3f77f167744887633e594c807b626bfd4e388ca9fe6767c0625df97b04823629addcf30d2d08cf09f0a14b9aace3c9f38d4916633b8b30e142fa5a4168f388319716842a16f2868166809da254004760e6c0ca9b2072afca74c73c817a992cf3914a31b967c26024e78bcd9f52bbec18a41c4225c4fe26278481d6b9133eee243a522a34f7365c0f8d42ce5fd7fe2b56e244cff082b42f17c63064de2250fe40de155db54b5b176b61776881da08e31eda61b1ec0bd55f13eae85a2b95166791a34fd6c16cc54ef83fbc904d3ce8ca5a72a641c5079f87eb05800ada5eea799609b78522d1666b283677a0fb330c05f2f2241b364aba4ec864e7fb788e358962aace3aec1f60d511fe16c192a9cd379269e89c60c8b8c5693ac7cff190d8891d26749fdf1a9f0eb78e05b165ac9a24ff872833a54ca0cd173ae69f39d35b54e0207c08b4cd897468d2110a633d015c24a76ec52099c709f7553b80616d2482248ac8ad74652ec3dd1c118c725fcd17cb14aefa45279f4b2210dbb3a8f404eb0bf54362de8663e23c6ac724aff93e922aeea1471e0f84c653db062b492022d84d271ff14589657540a991c3a36cbe1dbf73b9cca230de700c5cf78fbacc058c7e44fad23cb7459623579e735cad01ec6ed123c63e12ad739c112e64922240e958cd8a4a4e3668f57d7e09e923b2bf7a548081c19bc55df2302d644d31c52e5f8ab9426a27de4e1a563d8aff3c47c3d4cd6965f2f1d918bd02b271e4b248bcda225ba3bc267b26c332fbe9336eb8ac57fd088d4c1d4612e57f', '20270102131105910000', 'rollback', 2, NULL, NULL, '\x47961058db3546abb0826f9af27a6a9ccda1f91eba2cb75aca9187caf88002588d6936a1faae39daae255f0d02687067c79fb051f81aef920d6d987ebf1f63e44403d2c8f4c50ebb4cdcbc6460468db4036321db27a83a52ee071a4373e20b9f', true, false, NULL, NULL, NULL);
INSERT INTO public.batch VALUES ('20270102131106296000', 'api', NULL, 'default', 'phased', 'schema.migrate', 1, '"m1"', 'glob', '{}', '\x479610587d742665e7f1e1d3e24ab50a1efa74165880cb15864e73b03fa2c617172bd4ada7d0fadbc05ca07422aa6b55c097de2a838b10bac3f2f960e20709cb9e1a44368d5a541b84d26a8e131d7091e9d4cf5f2bd3c6cb30bd28acf77b6ae51f54338c8c983871043c0f43c51bb9309ea34b919f6c01341f8f1bb01c30c82ac8', NULL, 'portal', '2027-01-02 13:11:06.382956+00', NULL, 'succeeded', NULL, NULL, NULL, 1, 0, 0, 0, 1, 0, 0, 0, 0, '2027-01-02 13:11:06.425491+00', '2027-01-02 13:11:06.440955+00', '{"ping_jid":"20270102131106403000","answered":1,"begun_early":null,"notes":2,"slices":{"count":1,"open":0,"jids":{},"last":null},"controls":{"stop":null,"kill":false,"pause":null,"further_holds":[],"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null,"not_after":null},"hold_changes":0},"stage":{"number":1,"of":1,"started":1},"budget":{"forgiven":0,"left":0},"turn":null,"expected_end":null,"openings":null,"gates":null,"approval":null,"pools":null}', false, NULL, 'token:portal', '[{"name":null,"fun":"schema.migrate","place":{"part":"STEPS","number":1,"kind":"JOB","run_on":null,"run_on_limit":0,"condition":false,"work":true}}]', false, NULL, NULL, false, false, NULL, NULL, NULL, '\x479610585590ad529576b1f44153d973c8ef8e77423dcc3339bc0b7cfd5d5a735b9751334c885eae4300eb17ffd0d0b2c6f3123a41baef14ca9ea7d1453c205e90de9658248ec8570e2a8aab9e6dbc55e2c8da04c278e100d017e87a6983a64fd5348290f2dbb2125ae85453d509876263649a8da1d5a9c1cc87ac7e7c2b88430bc6b95ffc50bcbb9cacaabb15ec463e7bdb4f6372f176e1c0d0cc3d4448da0f8eac6de75b61e9ba1bc3d14e82227cab700cf4228d099a3e3e39c5a9b2a6eb122eb4187d7467d6a5fa1e50fe7a4d2c354e38efa1923da70880c31a00f1205bc1e920b6030a4752a757d82f1fb91d2371203eb920a1f28c7992c7d98bcea819c1e11f1b9972aa604462cd6b666d3e85e66c3dc7c58c7fcf8d9f7cec7ee3ef7f2c6d438a8de6b2a0c8ece79a52742a0016a5b6f01cd43088830dcf7c3bff6dbfa0d75067956e47d4a00bbb8910ce2b07504cd34fbf3455c7e6aa7ececf2a560c778717278777f0f448fe07b2e76cc82c21d36662a1ae6c5ccd90fc54148fc2a48d3afd6204716096a50d2ac58e215db1ff4e3ec40d2d5747b602cf876bf0a52d615a5e8a72873485e36a22b3adaf30f568c38bd3be9d03c0ba267e89a431c8bf2ae7bef7422d6390785e4a19aaf506d06b96c0a6f6775861c8e417b799fd088300210828f0e46627b7e8179f7d505246267ee4c6ecdd908eba95715daf09cc6ec79d2711c4a12c1247a432bbd3a1dcf90d2dc3c29598de1411d3a09ea6f0c26bb4a855e80279484b29bb05fa33c8e7afc018fec0b0392ff4395791c059af44735712c8ecfc9e0f7d1733e3c1b3f4f22123afa9c434abc83fd0a1507f00018d235d54fa9ddf09dbff8a9d9b7a06da68e27dc098e689bea0349c7d8395a4810f5f567a781fdb7cf398138d8972b6cbe4d83979ed6c7b2ab857e34003250ffc31791c1079004cb56e9303da7b18fceb4fccb25dac57e41e729a474e58c955dbb6669bd681f84f3b06854bc6ea802816a6639427efba825eb81d5ce52e0c16fc475344fc14f50f18f68197ba9e6c0c6f3adb245df7fa637a2d1630056cccca6f29f376e32a0801a3e02c19bccf6050481bef76232227f41c1259b9b6db2e6ac0cd3dca950142d6863c635b2a71db557fb57be2475e86f5b4743662669a4740c54eb9b2f5bd33dc74be7cf4f1388d6f30bb9511c4fadf084602f973a626811fcc349899874c57c34149addfd6953769d1de3672c4a37e13a21878c95ab2d69fd6f01b9db41184961f2d98b6f31b55e8363c0ae4d58e49ebd5060b917d9da7233ccf6c8ebbf1e3cd2acc818a145837e13dbfacc6cf4b5fc62eb5a6195c4471776b7ab9a3d5c5ee985ddb58f2f516c956a8c3761a325f05d5515d372f33f5ac25648eff060bbc726aab19caf49a8b22aa8ff8fa0b858527d558ee9742aacec86c279c63a1c9fdd4b266342ec3c61cd6b0c4d5c8d9c59da213898c40bf2964a6c468d9fd318a2d6037a8e90f3a6024e3d286b8d6b7e8bc0f3d9b9fc1814edfeaafe322558d6097cae78aed6e2310612f90907d0a003258acac463679bce640af05446af1c9763758b8d61483bfc7e00f60583d3a71bcb3caf12383b2886f0676792ed4cc2e3d6f229e9fb4fc6d87a286f75c90860375d9ca942bf506433b96e7f1ec19c2829732851c430e43aef6150ac9156acbb48a69155544ca54fbd6ede332ea44bcc48f195fcb1fc9cec3a9a16373586a882a5d32ccf10195386b98829d420fde69189fc7ff56633a5a6c599825287d0f17492ba67738ce3167773284bd9436d21fc842689234f68784eea39561a23a5b25fd5f16d2d233a00c0ac327da56ac99f43e6e6d1d324c65db24bcd63cecf81c38419252f9035a61ca6e68dc2f1c16b196da9787006b3d1931e123da822314e44331e4f1a4dd9163c774db8a', '20270102131106296000', 'first', 1, NULL, NULL, '\x479610587b6331382ddc2fcb18bfeccf66ab77a7dbbdbf3af0ae13c3b0bb00cc39c9bfd5b219121d280ebcc9de3c7eab84ae4f362044c7de07cf7ad7603727d1dfd4653e3c05af396a80548c37d62013aefde5294c61332f93e7f8a83f6348ef', true, false, NULL, 'schema', 1);
INSERT INTO public.batch VALUES ('20270102131105515000', 'api', NULL, 'default', 'nightly', 'late.job', 1, '"*"', 'glob', '{}', '\x4796105817eb9912ec766be97df7c70f845fb71896ad2a2444669bf45b880102adbd46c086c7e2378451c8f62d0b00f32b1d5ae0422c368e3d4a6d1f202eb10dfa9535b80dae167f858655544ba7560fdab746b7be369e98eadcc7b505179365bfb8ecf52a039aaca09c13753902f2e24388f0bcd320befb60f20db50f9c21948b04c910d1e333d295a5433ee35efdc34f3e946afffa0e6738013e6273e17de7a933', NULL, 'portal', '2027-01-02 13:11:05.517271+00', NULL, 'scheduled', 'not_before', 'It starts at 2999-01-01T00:00:00Z.', NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, '{"ping_jid":null,"answered":0,"begun_early":null,"notes":0,"slices":{"count":0,"open":0,"jids":{},"last":null},"controls":{"stop":null,"kill":false,"pause":null,"further_holds":[],"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null,"not_after":null},"hold_changes":0},"stage":{"number":1,"of":1,"started":0},"budget":{"forgiven":0,"left":null},"turn":null,"expected_end":null,"openings":{"pinged_at":null,"closed":false,"next":"2027-01-02T21:00:00Z"},"gates":null,"approval":null,"pools":null}', false, NULL, 'token:portal', '[{"name":null,"fun":"late.job","place":{"part":"STEPS","number":1,"kind":"JOB","run_on":null,"run_on_limit":0,"condition":false,"work":true}}]', false, NULL, NULL, false, false, 'nights', NULL, NULL, '\x4796105803c50df49d4b67d887315f1b672e44a56f6ca07c0776d341178956641d18951703b1d316980243201fbc359d9d61d85a6d6957f85e2bb7191d0e065cc42c3daac60b453719d9d3565947562bb5d4cfd0205de46ac085d675683290b8db19adbc4139fc52b3008938f6e603b8db6501d9a126f64b76268af3cc4e815a9b4a9c79931d6e71ea9f43ded80b0796a56ddae3b66cfb624414aa649a2ff4176808cb2a873dc934c290828297050b4377a05832a8b055ac7efe8001856a4561d1c3d06aaa2278a8907a1b474473852cdb377ef5a7373b85497a544360e9bed7e2389aebd9a28fd1fcdf3d57acb88b067c77444e568e4de41bdd68e51f29aa78049b4ad3179dacb31e31203f9a8ed25a813af44416d88091dbfa23720d377b6e4a640bb4c98666f1b28205a5f74205bea27dcc4e8c540f7cc70307d1967549c7fd995a9bc818ef880a11f7542b9482fa73158b0012bdec6729f3d4142bfa7d4b96c67d4abe60461ace600a8adbd2128b9914ea452de7b36047a4dc62f2933ab54e1859a3a3fab237db9d61a5f644450f3732b656f0e08812546fe8cf0be27e1735baaca87ff9c4e32d7401a83510db4e4a3388c5f1dbe71367a2e0d23c8a046c395321911b7edccefa720387ebd18c99430f33df836d72ea32ed47dc79958e93de5301b1afc9da0a7be84fc85891c08fd3b6c475d733baa0396834f4469c06b710246341456d3810ed9a0504d109f9623e2146418cd1442eab6f9ccc15301b72f89b14e9a4326861c88ce2765ea95e3ed59308ee7227c9708ce7e5f2438dcc94455c25d3111594fd7850cd5c6369f4f99fd54076366f34e705ec7d0dee15187fd6d1aeac0a02571f43faf18de0c1f0543255a62e25fdf7f1556d8aa2da718cc78f905b7acf2eb585602789dd1eb2e8cfce1ea69b4068e692040300a8bb034d60cdee6013e87e4642d48c03bc4208a31ad33224dafa40a9430a2ac911c5c7f844fdb7f7b44573d12384d34d890262181d41bb631a46aa65307a16387420018a4f3d782fbae23f044b6ebac79f2237736a187fbb58376e32dd4942626096d083d0d37d0bb9afa09df294e156f59891f76ce87f5160dbdb0f2de82442106653d6f93f3ca955f7bd6c43fd5a18298797affda6ebe33f2abda9a0fc58b2c33700fdf5b019eb2754575271131a9ef730986ebb6ac00cb67b6846c0232d19cc98f347bb1466821d0c4f3f8d8c7b785741758ed2ba4597102f2e1dd84ca470ffbf205a0f575401151f4f5e32692d1c6b1579267b3ef968b7d8e70594ecfb5887cd6186946fd44be5dee4b25466dbc62bed1d76371c8ed3a874363459ac907183e5ae5bf99b476e4f9adefd9c77c2e9675c948578322ae2273b2d04f213a8c9fbb2fa9305d8541c6dc609b28f48449d1dbc2caa128c0ede6a43a49df4b1ba1133fb3772925996e11814c7084c20cf41503c8f8b8a75473ea66f352730a368df922eeaf434bdc8490c31fe02037f9e99aa19d9814c9ed73ec0ed3702f6f9608059b40c872d5469b222051630980d1edde6261be57139f5d14ae4630d001e23f9783820a64e89018730e4ced1a21956114e15879dd36ebdfee9e06a74e5cc29bb03128d118ca7b2a5a395c69ab9b0f5b567aff05cd4e7a47a419bdd53e1b08d9d859ce3a3adda30dcf5642db79047e6d0e609964700f9e47ffd5e6b9131287ffcd0d375c943c899792da3f01f86e228a8bdfb243e093ded1a49d1389e7af502d8e8d3cb663ac0f63045158b8d42dd0bca05cf1b7fc90402fb705e1c4b8079f7cf7282812566c7134e12ff7410a5b26423eaff7c9072a2a906b361ffa417d7095cad5282ce790d135cf830ecc858d78023096e8446758106106790ebff495925c543f399c9df5bbbb061f2d48bafca3422fadd7f4cd323ac5001a4', '20270102131105515000', 'first', 1, NULL, NULL, '\x47961058a235e328e6c718cca5cdeb6556f403d122235c81c87637156074398b09567f05e48a9e617989f6a589bdfc8cabb0f3ffdea8c6ea0c9085a83e820d26303e4715bc037387f50fee71aebf74b27a96673973b640d9a400a03444147235', true, false, NULL, NULL, NULL);
INSERT INTO public.batch VALUES ('20270102131105088000', 'local_async', NULL, 'default', 'scheduled', 'late.job', 1, '"*"', 'glob', '{}', '\x4796105862943ea68d7f2f967ff6ce652005668ae0b2fb6f5d01602946f6ddec1cfa88da067ae70771d628e8bda19247a2b658d6964beeb72f8af7c97f8e18985f3498f66338194183477fa21dc8619ec7d90e826cb71d913f0ec22ea24c4041623f317c51e5504c28505e789f801433b38383a64770d3f8def5c76fc83105b364d19aee47fe66c0dc51f0731da6d007cb137cb3a4f89be0739b5b98ec556059915564d5ff92e54ae9768dfcba7e5e1ecb15', '\x4796105809c5bb60edc599ee90f1ab9cb75ab4256089438f3617c5cd0787be020a5a7260798c9d74a1d57bfc4bdcfdb4e8ef5381c00c5405776b56e57bbe0603382249c86fa31d49164aaad623', 'uyuni', '2027-01-02 13:11:05.089572+00', NULL, 'scheduled', 'not_before', 'It starts at 2999-01-01T00:00:00Z.', NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, '{"ping_jid":null,"answered":0,"begun_early":null,"notes":0,"slices":{"count":0,"open":0,"jids":{},"last":null},"controls":{"stop":null,"kill":false,"pause":null,"further_holds":[],"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null,"not_after":null},"hold_changes":0},"stage":{"number":1,"of":1,"started":0},"budget":{"forgiven":0,"left":null},"turn":null,"expected_end":null,"openings":null,"gates":null,"approval":null,"pools":null}', false, NULL, 'salt:uyuni', '[{"name":null,"fun":"late.job","place":{"part":"STEPS","number":1,"kind":"JOB","run_on":null,"run_on_limit":0,"condition":false,"work":true}}]', false, NULL, NULL, false, false, NULL, NULL, NULL, '\x4796105880565d2e87fe858071d9ecc67827d4edf6d672a115db154a2c44769ecb7ca9342ed43d7ce3be07f460be9ae68d5fa4f81e9ee568fdfd0603bd09cb32b8c4162c83249619b21cf24f19bb17843b515a39766f776630629bedddfc953fc4f83046bb34704b2b8c000d3ed60e6c38fd4d757c9b83b6c9ba2923e5ac8b6ff5ad91b61a82b098a024e9b0b7d8843bba691833a20bbc7dd6a20c275df55285da6fb84309bb297f6c2ce87ae7943721c3c6b9dd70b6b4a39358ea542afbc9af6b3f7f14212b7a2bcf933fdaa8ac80899546aaf5112c5a80f690c70e3f02cb3db6a3bc5da97c30d4bcf66df3b991516f26501413b343a4f36921b2fad722d5a3043df85e0f6325510587c653b13710f24a4945bf2b6767da74ef67cfabf8b69922823f46efc6ab307b08b5fbab690c1a18dd7c92e47741f5c6d307a3f6a3b7f986df6c92f06ef6f13a88ed4fbe78d546af60a8fe5407bb02840801523848ef99a57cb1d04f0c66c62238b47a23010553548741f33af04b568d3772773c6cdda329cdd8e8ff4664daa7a7c5aabe5bac473de67b7e2adb495fc990d95924342f6be6f8f1de47d1b01aecf757d7d231a659e73581e53a61513aa183153168aacf9ac6f0bfc4c49da66b331b731c273ccc3209384e2fb39d9f15bc6359ddac65285c379274d9081ac07cd9980ba564f66713256b190d67db0b7995d11562b0aacc0b8e397810fe185bd5c9ae73f616b16cf58dced4b7c834c8884a6078541045fd948130a57a0e2c42ab65ed0254326c94c0762852ab5c16f579e0dae0675301c242b32093d7637845a0458fef13a66ede39e9c26d775d20f5af60de7be2743d34bf7360097663eac0161710acdd2cf1c74b34133c627c6ce6e96cef81a20967e908fac60ef4295c2a1dfd2bacbe09611cef5094e8b9e4afa1fc487c9d3931720d1724b321391b5da61f7c72dce6289317fff19bc236a6736440ee89e3658929e0de30f336ee17c931597f0513f0aeed6e98a81c9a307a24b1b9b410cd7b3b48243d7ccbe4d12c08ee7f8de8de4f1b295d419805687595c4e567b3863073c7029b4919b7e98e609b75bc1e8e8c75e600b6538bc3227d0aca7b19d8534ecd71df3dc6b1d97c44c238de9e27eac3dbb31d323f94e4996a0c6d58b301b3d905d6934f69adc2cca56d75af97dd647e504d550f2987e66dc77a72dfcbb003fc4ff9136983e29fd9a8e4730058c71172e7c73d935db225c4a0457e514e1be65150d5e2970b88b1e1a75d07b8138f362238130c7fb60f1c8287847f2ddf6a89e8a29d4f7f6eedf55031a5f528c642fc9b2ffdcb333973c27279f0a90431fd24e8dcdbc34918941d28bcc59efc5b09bd31058c591cc5090334b59f5f8eb1d3dd24b441cc2a172aa38bad6284dc44831638d126eab6c2577ac9fb81d315850976b711f121d4f45d9a8a48b20d9a41befc97cce3db5f418865319e550f3cf5368285fb458bff08718e9e5b6df8d8fb7e64c267a3707b8ea38e4cbd5d5df3d78eba1247550c691d896ced0deea23b6d3376bbfe4b398c08494e84f28af2a87faf36626ed709229982a8043a228abe6e7ea49af58f09bd89dc1c62c7cec1dd7333cc5c7d2c8727d447596afbfda588067f20e8614f089769d824d0bdda4af2033736b1d874373d8e04b6db310b0011e0bad3a38c951f0a675590d291900411b7b934e67df41bd261f2e9f2a10a6b10562eb8f06b79dd5e34e36c207f31e05b07d7d855caee7f4bd06bd18e72b5598d45759a46e1fcc64dd45ecfbe65551a6e82470d87645977ca57babac25e7f915fede4411abef80049baf4dfed5b2218aecc23232486f3dab1c472b7d8ca06468a6f0798f84e7e9f775cdcf2e81a0c643a91f0bca4e5eee4875720c21c5005452f797c80c5950873c2d48736e2588eef7da619d404cc', '20270102131105088000', 'first', 1, NULL, NULL, '\x4796105869bcf85d58d4b7fee893894062af20b906ae7bfa3174f6a6b4ac81288a9f7e39b2d7a7a346f775aa23bd7da291b3c6499d8f861f4ab77f59e08f8b8259c61093f654d2c31420d9b3e6fefa6ac3c8fcbed549a5941f5f06da78f4ece1', true, false, NULL, NULL, NULL);
INSERT INTO public.batch VALUES ('20270102131105390000', 'api', NULL, 'default', 'delegated', 'pool.drain,pkg.patch,pool.enable,pkg.undo', 4, '"m1"', 'glob', '{}', '\x479610583a2c4f4c03bffa3c20dbb13c31b29528883de78bca1091271bec9b1c32e8ab8f8ea64365788a852ab65d85bf282fdeede89627c3c0a33156f026a1096b32a94a169311d66a505c91edd95d004f720c05d808c503d77925a88c9f36ac7d60c7d29d3f0795818eb02c0c3cb8c79bbb30ee866d234273d64ef49e1c9274eaaef474c66cf7e17f4d3228a42ced3a71de1512a442cf78b9dd55a87b32067d6a6423d983feb1b5c305b74d19eed81a1ad734ca72b571fbd2de8ca29d7e0083486b9b6666ccec96b99d7e7bf76fb083cd27ac10c376a25d56f8a9bc48b173bd9bd4765de8f2f2f57860a8824b524e422e358e637de5c5933e7a3ee8fb8b09fb6bbec16fa59395d9f9a958db23866ba3fc4a6eb94708499e80c4bce8b8392387c3', NULL, 'portal', '2027-01-02 13:11:05.391941+00', NULL, 'paused', 'awaiting_approval', 'It targets 1 minion. It waits for a second person''s approval. Waiting for a replica to take over this master.', NULL, NULL, 0, 1, 0, 0, 0, 0, 0, 0, NULL, NULL, '{"ping_jid":"20270102131105415000","answered":0,"begun_early":null,"notes":1,"slices":{"count":0,"open":0,"jids":{},"last":null},"controls":{"stop":null,"kill":false,"pause":{"code":"AWAITING_APPROVAL","text":"It targets 1 minion. It waits for a second person''s approval."},"further_holds":[],"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null,"not_after":null},"hold_changes":1},"stage":{"number":1,"of":1,"started":0},"budget":{"forgiven":0,"left":null},"turn":null,"expected_end":null,"openings":null,"gates":null,"approval":{"changed_by":[]},"pools":null}', false, NULL, 'token:portal', '[{"name":null,"fun":"test.ping","place":{"part":"STEPS","number":0,"kind":"CHECK","run_on":null,"run_on_limit":0,"condition":false,"work":false}},{"name":null,"fun":"pool.drain","place":{"part":"STEPS","number":1,"kind":"JOB","run_on":"m3","run_on_limit":1,"condition":false,"work":true}},{"name":null,"fun":"pkg.patch","place":{"part":"STEPS","number":2,"kind":"JOB","run_on":null,"run_on_limit":0,"condition":false,"work":true}},{"name":null,"fun":"pool.enable","place":{"part":"ALWAYS","number":1,"kind":"JOB","run_on":"m3","run_on_limit":1,"condition":false,"work":false}}]', false, NULL, NULL, true, false, NULL, '{"template":"patch","version":1,"schedule":null,"secrets":[],"series":null}', 'token:portal', '\x47961058eab8593da2174048f0ec49e82ae0fe566cc37e8284b7b549ac6ca99e8ab12019583c585953ecea42ca2d8d839b8751c91e3a91ca2450ce2e2946a3fc2a1b1a5325c93e6cc52ef39f2bac77cde8647f07f4ebccb56c3ce0516587e7175f56ffea2817a2c048a4d384bf1afc57b4f0a5f5bbd3c805b3c2fe5c4365455a605377c9c492ceacfb804140b992a5c023014e7d47fade63207b9aee542f1579f44a3215aa08ce10217318fded8928e984114764521300dee12c1b0ebe7ce566ffb5044ad62516343174df4163530c8c508c9863a961b8f299818be62cf48391286db8b854c93f9e12bdc49ffcf63820388cfdac89eea1eaba2ce0f158b8c1cb3edaf5e34cd7608f1e58d0cd38f10325e264339f508cc19699fda30dd5ed7d9e347160471c7b729b91d0aa645d00bb290c0709b597a8267fc9966ab26a055ab250fe238b73fd79e875b18e98c54651fdcd04b9acac901e9d94bb5f0242b81aff19f23e6349a5e901e9b9fd00f6371c8f93bf46febb31cc8edc261c2e274cdff45bfe331ca9fb75288cba9076e07e8e73d88d105023083df01a2041d0dcd2c81aa83bf7842795a1fb04403e24e8f6015fad2b29627c18e58367dfc1810345ae028d438dbd576a708b376c724f96c9644ca8c46ac9ba30c7381848b97a61b0294f558f841572dc2ce0f30f5ec64848dcb4a33cfb7a031110d853446c31cdd84047a4de34e8fc052372de31e96d4ed0cb28e7977efd9b4a516a4712cc303fc4164b60579f70383a6c0b43b991ee20de1a72f6a2ba7397e055cef621077ecdeb55634155f25d2f9dcd34c0d1855704313638e8aaf0835a94bf8b524168bb81b99f801f3a66c4b2b1a666f6834e6ac613766b4e412ad22fecd9a2b760ce469c99f3c6b9bfc4cab19cc595f29bc58a0b3607bda994a4022ebeaa4b2610a5b1a07f8394bbb0ea28b50ee5bbb93f5dd5600d8d3899ad7dfa333c4c33ee29efb34424dbef5fb2c35f231a36e0288a578a9fe520fb49a9e774d5ea41ec55dd6e9d582c1307e181feb54cedbc82947b4765d7c85563fd18cce1263c8e03b4411db0cd3d2b7c2b17ceb3f65d6c685e50c2b209c08b1ac87a04768fe6ec7f5bffc3ca9c32cf6b34cd43ca9b94b86b9064eacc92c4f4c3144a90ae0fd03c61cdddfab161e5229f9d5de03afc955e590fc89347ff0fcb4e7eac1a120b341913187bedd222de5ae080ec8a4509a71bb1789728009c12828653727317a178389723e7b6e6480168447d0c0f449eeb41c5bba27b9c640c3d0c875dea2e3971b9a55f6d58b4c5ed1d4cf144f9444a08e00d43a65650742ab2e71956f07ae58fbd6b4854ced11b4fe78445e1ee15234a3979775ec24cb3fbcce3852d6fadc6cdb2546739c6e61c7d66769dfb72237adf77683774d33a62762793e856f2730d585fe707d0d334b8d24a471066726a8eaacc2e1197965409f7f6db73099e40853f2c78ed40731348cf5162635340e922bbb2127df14f8a4b24ec9e7301f4c3b6464560bb313a580599e9cf0a833e3c59a7c1890457588e7e41db88dfdde264fb3443553ef5d16c1a40308632aeaf09a56c99128a21f80391b384e918d2de371893c315f25344672eebe0d2655868606befc56247b388915479d81a0bbf57413bd79c529143a1fc8f8a06b733af4493d50703099a9c23a0e8629cd14ebdc5944faddd08b9b9995a2ddc5c9c568e12219a6f39048cb08006e670328332b982ecdb7447b00a6c1e87c02b24a7153a3c1ee2e4d6adf184c68e955f575be4a439b3f3a48c597ec958a4a67401deae27d8b496f05bc4f68eecc70928f0811de4b654e9b4ac55229de1937301aecc855d235e4d4c7736bc4eae7453ec3951ed833586f171fed235e211e04c6b4be915d201b402fa938f3f08279bb9d283b48a7b74cfd19a175ada5e874fa8cda303e794ecd4411ed0863fcc8f4da87ce1497c646659f7e36772861cba94c79375c728dce0080fce35553134182e3d30818554c38601a60d3cbc596f72ce4a7f1a1c82c289b872748567af340c037c6e79fd96918b4517d8cb9b2679fc99b9e30ce0f583c93acd6182c11f732b27fd7e65af6fe6e88f55555c7833a0fd9e6561470df4d8af33b10bb189ce6a1232b8bc6e335f858c8b05fcdfd636116e08d44c1c0c9cd9b8c8c71083a9d961ac74005dbe8ca3005435145e949c7bb1d350c3e6c233b9b1706e3512bb1f251f388c6964abfcdb5c49beb99a1b92e78952cdba5b892d2e10549ac6772001c4b821143ac86a98c0fccfa12150221195f98576c8e5cc1255d47721d9c2e7afeb2a714618a81fba05044aade6c783f4731abdbc3c6ac71e10c3a3d5dd5c8fa3493c83c71d14dbbf71f996b5a09a2a71a9dcbbe96a8f759a16aa9a66120798956f0405b0d734fe74ff1a00d10454e09c578bb427839afbe8c3fdd5d79f39c14e9f834b0e22beb3ae30fc3cd56aab971d9b57a32e275f056fd6086e6c94629bc1b9872bf7bda9243a3ce9d1988fb3c00b567fc438c16e3345c8f74529b6517123f10fc2c7f57ca870bb1972e95247a567d16f6fdcc42d146949597eaf3837c2bc361c4ce80b1bd677f4c17de9ad7bba72e8b1437252f5eb0d3e8b98efa51a70270f4d6146ad710bec11df859ec4bc6261597efe2f1e2c6507c6a632ed66f74c55d58b0f79ce2fe9f14f0c5dc0a5ce15803a9cfdfcd729d8cab9c963ca40094162dc9df02f87c7bd9f8a18ff0d07bddcf882844a48ef0fcb772943cc794e9cce15c99a2eaca6771d35320922058f5188f853a36d7f7f28843747d28fc2eca48270248ed411bbfeca4c8e0b37368639f6bd3ccf2320d6a0a4b67b279f3e52025022551b7844433b472a3ad81bd4b161fa2f0f7b5cf8948c6957a7ae16ed5d647240a9b1363d661b229ea40d7cdc6e768e01b040002e2eca7dc539c0ae80592341ffd85b8316d987e5389026a48007cae81ec8834f31ba92b7595c9811d4087804994fe85d8d4fab016d604ace848287212ad1f0a7f759b8a0cb0b8d403e6fc9951c23a5f05fbb6a6b877c9ada5dde1497ce4ebbdc05b2fb270344ea12bc5582543c23ab3f0d9e58476fdde4cd848bb59a0884b7e5225767c41e337bc3ada590dd3fc48eec1aba1c80773b6d6a442f53dae67ef40bacf644141c215494336a06e589895d0a2a4e57aab975ed6277b2d22fd02a6f42da99028895e52b69ce4cd8da45e2a660cbc27668b4c02e53fb52756cd2c55060cf6f385e6e523596465d85ca5c0dc5db80e80f59fd5e0bd553251385c2ab5d53a2da6c942a9669fd7c04ae0089f564eafaa8887bc70d102d0142e5f2c0dcc18215a22ac7dcec8910eab3df4c854e4e46433b0a1cb8e6458b832552481ab55fe08db7aa7eec31fcd5865f06009d07c3c77e843c7372420de9711f5d9c25e03f82f24d3069546c14b9e4c038009c6341289b5fd0fed5b32af23611dc9a503aa17be9e0261f38689de8cff88211f0d951bf76b5ac6a742e659ce542810c2053515f548825cb96e3519dc8df240c7d2c269db72231c77d30ae1248dde529c0e3b6fc378f938b3faa9c9bb308efa0c63d7946ae4b5f9c6aa759545d7ebaabc0454a638d50274b8270f22cac2642806aedce28dbceaf56d89036d390a5faf2e3c43c58621b50f9d440f6ee0d9a181abe3c70a2033b281c505d6074ed1e790e6fe0e0cbddf766ede370d03cb79f03a6659e69018f1bc4f6e510d7be259cbcef4fc211133d6e7c2318114e952096b75f6f0b551f2ffe533bc8e2294208dd0e1c1605ddcfb7b72388365bcb0defab56889e9e96a8e57708173c6ab2cbf0483246f14c798e65', '20270102131105390000', 'first', 1, NULL, NULL, '\x479610585efb303dbab513e5411230e5f04411b04eb0d599fe31264480137ec013d8df7184165ac5f2cc5b44afe1ee04ff466f2bb0436481400a1987a2f365d2012c78adfddf2d76afb82e2baa082c8784c63bb7901d9d5153528e3aed03264b', true, false, NULL, NULL, NULL);
INSERT INTO public.batch VALUES ('20270102131104764000', 'api', NULL, 'default', 'running', 'slow.job', 1, '"*"', 'glob', '{}', '\x479610580518fba2731ef09faef20c29ee4d90b2d02f6f07bc195efe875c02e1da5c3b99a15fdcb8de7d8b425159db0e875a4f180a755837fb541d2d1455352d09877703914ad6139564116cb1130830f2d4630ec0d7f7a8ef80d4ea5bb089210f00ff0144369473297d3566f4191822d4b542cdf1f8e424be6ad629f3de0dd654dd76ac53fc5b3a21bf4655', NULL, 'portal', '2027-01-02 13:11:04.767378+00', NULL, 'running', 'stream_down', 'Waiting for a replica to take over this master.', NULL, 1, 0, 2, 1, 1, 0, 0, 0, 0, '2027-01-02 13:11:04.806322+00', NULL, '{"ping_jid":"20270102131104790000","answered":4,"begun_early":null,"notes":1,"slices":{"count":2,"open":0,"jids":{},"last":null},"controls":{"stop":null,"kill":false,"pause":null,"further_holds":[],"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null,"not_after":null},"hold_changes":0},"stage":{"number":1,"of":1,"started":2},"budget":{"forgiven":0,"left":null},"turn":null,"expected_end":"2027-01-02T13:11:05.865165Z","openings":null,"gates":null,"approval":null,"pools":null}', false, NULL, 'token:portal', '[{"name":null,"fun":"slow.job","place":{"part":"STEPS","number":1,"kind":"JOB","run_on":null,"run_on_limit":0,"condition":false,"work":true}}]', false, NULL, NULL, false, false, NULL, NULL, NULL, '\x47961058864278e8df353e37487c050736bf9e9d58577f6e7a4c3a91cdce930754741828ab1d599eb8652e9112d1bcf7ace6c392eab035629ba75d3ae6c7d0d58014dfd73498a8eccbe3548845812d4a1eaf67a242e46aa8c2a9ae1d432b2db2c1306bf8d94210182232d4d769b784c25b3972da14a5476efba255a74f4f2472cdcba2e24614f8a1a9262b5eadabb48a78cfc6220be5090c0999c4c9d9239315985eec5e2a02e072e2723aadec2f31e2dbe07e2c2219805b954935a66b21ba71282e3efcf5b3f4945d819660d989a6474b344053a0d5f654bdf472cb4695b60a5a70776e4371e4a8bccebc80871f16fa383186d5655148c4576fa4ded27b143c505d7d169189b9f2cdac073405876ecc93f29a0962a8b0228d8339299eec4c2c0197eba0218b44672863e994b8feceebc8f2fcd21612f41acce90b6ee5edb1f51d125b6ad8a4ba0505379cbb19761b2633f2be6b4121e7016d3eb5bce88c25fa0c80cce6cf5e0bba5962eee610bada13d54dbc1344909edf808fefe4a7ab311760a2a684674ea328d2054e6401ddcbbd17ddf83587d912f767d757e2af0fc90a8253a7d950626ad79ffcf0dfbbd6a2fccc2ff29f7b9f03951486743c4fae745370f99ea12a9d6ed2db801458226e359774831b18f0df1e0d0776c1d04f4c0dbfda7aecd2e7faefe3994a8d7d7c79e087e29270394e4ecddb605e3458b6be55937bfe02f83ff57298617eab5fc0029d75a0ece821cb3caa9e0416753a64f55c1a99df7cb2f09c4df0b517d393816f6fe9f499772ec7e4564ee586495d8b407073d73548f43a791bbb24a621487c381b8f121619745127b60633ab82a7cc12322ed2fc0faccffa93c7ef86be5e41748e33e9198f9d29381c6447524ee4c3115044c0829db48d843f99c99eeedbd7802b5ec29023da0a9b3ff5549537f45b8e1f400c7dde69e25aab142fc6d8836aa4f42ff51aa12e03580d17190c87c19877fb38a056a724d05e5e180579e2945a764bfb59e1e8775e2fe2fc9ba6482244ae473770535a034bdbe88c89160464de557f6ffa6ce539c8940af21d71a73887da95470950748e567581da30e7294e73e5a7fef6d1ccb0de4b4ce59659af16315def375bf7938f1599f730468750f225ad7889f9e779825d1bfbe97c8d2d01ff0ce0162328d1008a2ac8b4f3cd8ad064d57c9cdf5bf832c98ffc5cf6b9eb3bb6608928f3face308e27c6a5f0700b0ea5bee307dac683ff4671a802ebcb587976c329aa1ab1794035657be7078308db6d01b9bc52b65ca309c71881de8a97aa6518e98b17b325667da66a8444c7dedd53ec07d6e2b39e7bf3d41fa59521f384e99daf02db508580e11d1203f2f2b5cb552951db7a1c64b14bb879669a5c5202cbca94c225c91104d7bedc56a5fa7ccd97cf5b24c474398be28b5d2c4e4ed63d2077945930faf0cbfb03b5a34b327c49a9f8517a330e845d130d721e8a8489bc4b5bf253afe3a361478ad3520f39e85d622df352a49b82aec0135e6126cc4c0a2aad8a7fcb1e2e01db4e6c1d1c6543538b5b2774dd0e4b17b40e00c1eaa898b7206ba6582fa778e0090d917d0ca65fff10c338dcb784b1d9c262a15196570518f249537b721622d7de15b2c0d2b2438d4b97576678cfabfd0d2ec2209ac5c497229b54ddbd65e860de528a2075f0cd94045a86f5498769368602dbf89ebfac95b493f7999ebfa0228c0c5ca9557cfa72b38f041b7589edc89987c15f8af460d4829d7c8d3fb3b50d3a5e904b5a42fc7a26f9b4d1cb5716ede7d35bd9ba7de6e893a17f54a7cde2182956404ca2bafa1fd6b21cdc85c9d415a9901e5cf58c951d22013bcdfc201485ff1b4cb5ee78cc19c4cf0b06bf5f703defaea88500c123165cae9904c0bd43da5f9d1bb7', '20270102131104764000', 'first', 1, NULL, NULL, '\x47961058972236e03c9078db51562920d9a97ee804f63d52ce0d6eb37207f1be4053715fbab35b6f8bd252136f96a75da803855e826df4274f129cabe49e1100d712ab1356346dbcafeee5fc0e92ac1b79370835f0199a17828b0d74fa554d1c', true, false, NULL, NULL, NULL);
INSERT INTO public.batch VALUES ('20270102131104513000', 'api', NULL, 'default', 'paused', 'first.step,second.step', 2, '"*"', 'glob', '{}', '\x479610588fb146dec95893f03ca2fc82b81b5cd986a6250d387b551d5fe0493b56de13c656575b7810a08cc5bc6b053e5814fa6297dcfe66360d81a74b240bb8f1ac4956122d49530902b3d7da022811d3aeab6ee2e2f64420a12ed74b28fcabdb1bb72cc3ffe559d8dc20983def763718fa28872d1001a1e200f5e9c9965c39049c1e3c23375c33f7c4278d8a97234ddbb6ef8c6314b0de3043e1001efaccf8ffaddbe85a9cdc4faef1631d3ced7d1311bfb261b6fe95792529f06af3bfbcdd23794c55c5f3e15e66516074be6a6609065da9deb3b2e10087d716edb715', NULL, 'portal', '2027-01-02 13:11:04.514966+00', NULL, 'paused', 'awaiting_approval', 'Stage 1 of 2 has ended. Resume to approve the next. Waiting for a replica to take over this master.', NULL, 2, 0, 3, 0, 1, 0, 0, 0, 0, '2027-01-02 13:11:04.561989+00', NULL, '{"ping_jid":"20270102131104539000","answered":4,"begun_early":null,"notes":3,"slices":{"count":2,"open":0,"jids":{"2.1":"20270102131104588000"},"last":null},"controls":{"stop":null,"kill":false,"pause":{"code":"AWAITING_APPROVAL","text":"Stage 1 of 2 has ended. Resume to approve the next."},"further_holds":[],"tuning":{"window":{"share":{"amount":50,"percent":true}},"delay":null,"rest":"PT0.1S","max_failures":{"amount":1,"percent":false},"not_after":null},"hold_changes":1},"stage":{"number":2,"of":2,"started":0},"budget":{"forgiven":0,"left":1},"turn":"r1","expected_end":null,"openings":null,"gates":null,"approval":null,"pools":null}', false, NULL, 'token:portal', '[{"name":null,"fun":"first.step","place":{"part":"STEPS","number":1,"kind":"JOB","run_on":null,"run_on_limit":0,"condition":false,"work":true}},{"name":null,"fun":"second.step","place":{"part":"STEPS","number":2,"kind":"JOB","run_on":null,"run_on_limit":0,"condition":false,"work":true}}]', false, NULL, NULL, false, false, NULL, NULL, NULL, '\x4796105890639b1b469f8f5554ac47b2d0c4dac9ed492078312f2b5f11d80afbd0ffda87da186391186f0f93e976ae37e28ac00569b852a3aa7696485bfe69dc40e0a0d3ded6bc036ee9b364f4962161d35190b25ad52c69b209680492e4cba25aa2405b75c3f22c6242917d24183d610c1146b3683f1781224f9287ad7d24fb646bdc858036d61b0ad0e7efbceaf7f2d60f6956942c3dadad83621b71bd25e0aec04788a219cac9e934cb33962c3ff4005cdb6e68619f902bbad8fa4482ebb6467c1d7ef88abdde1165570177fe31148ff8c49d70c33c1836c1bceea3451b0d70ceddf8c1eb912729649b12b6443042768764a570ed60542656e25920f96251bf1d45bdbc34b5d37988dc72a30c26372cc84a55eab38a182589985c8fa163c8b53326e999b1ef78ac576ac7de6c04807d36e93d50ccbdc8dde9ff067b0eb341ec3315eb79642866f6431e02e3b0a721a55bedc37fe3d71483d5e514d0f1709fdf4350886e8d73ba659318653790915f601932c7e36d8d74c5445a2fa1c72b5e404f4645e2a0b911b308d043f6c20770f63fe0bee753bd748e92f2b3c0004d0d378dff46dab6c9a01238da8b173632c0662a03c99f1490f94078f98b93c95ec2d04820f3b50d45266315b5b2583128830723487905d4c62f8c75dde6d5487570d276782cfc908e0110bc21bf6c8f74b62065ba7853eb8da8eaebc3c6f417ea1a9dafb69a8c6eff59656c0438aaf072b21116f686fec9f8570868e412ccdbf1d0b0a0d8b707d87d452c113e94feca85a1b681b3603b24a2f89931dd57841f1ebf7990ee383668d1a663f3a6232a670d422816662f35db34ab8ff3a4cabd12c9a265882a6dea1c99cd9f9206c10b11d2b5f060af808ef2f09b916c32cc9389c1c4f71e1cd23028601c23f5d8beb4b51a94e1f8075e8680536d19085d4467de2232752e7a608867ba3b90c9040eba0c54dee83cce459aa932ac8da5d437e6e07feba6b7df31a5961349d28d6397f60238233541cbc3bbe2fc7f49c1564eba16b7e4a56c41b8d2f6b36e3c579231439afbf71816441d384e834e4488a8a7e90618350e232599e3b1d7f77243a7b75db1bae0603409561f7ca5cd0b8d6bcae6b92708da43d7573db7a73f9af72c51a48191dc67a0a02ec2304a0310a6499ca60746a03ed5cef2181fa39b07a83083864a4aff692bb6b90df56ad173dd03478f0e6aba71604b16ae81ed1ab919848d3d0245bd053a2835ba5be23eeaa11dfac5e01e8002c62dec7f1caa7dec670781898ccc8acde3dc1589b7c1ae33d25ef3e41603e762e7dd78483b0441b6bd85186dd24c4ede5801ac6f4953fda8ff521960bd2769c2f63ba361fe3bcf03c91b14da8aeb85bd09361274f2e18a0795c95512f99b7744e1fc03af7f9173120c552544357f28a4ce7f33a509ca1e0471b45e13eda5b78d7282a08ed60038aa2b0cfb3da7e7f22a6f56f22467a9757055db50ffad5cd36229f9ac051b9fde8fde5a38365f01b0359ff45e707480c0b7918cd87a58d3b4c0d11bc6458917e8e889aaf1c5f9a12a95278005185a2edf30fdf98f68d417363b5562deb7009ac3d8acea36dcee55974e4139ef8d6afdf70ae28f35bcd6c237e974c0d141e5135a92586d24ca346893d9419d89c748cbc470fa82c5a03e52dd61057f68983c1cc4c021b36dd56d3caeb4da79ad5d191c7dbbfdfa2707d3b299089bb86adc100baa529d63e90351a41a90ec68aef9c9fc165fad65f400de203e7b3b6cdd9e7fbb4bdc086ddc765b5a54d2194adf00d77c82a93b93712de164f6e1c12bd1663951cba5783375a5d8bdee80ac296d182e63822a53f399eafc1269360515d0f404664bb4d1e4f41470cae29e37624c1f2fa6a0c6d7fc53fd30f079021cb1221bf072af430e9aa43ee87a13e0bc080a9cc9dea51ade5e196c9e8389158a1e5d811ccc66cf182eff95804171ee33e12d8775b92c7acd940287ddfec37217b9f591129b786034c19840ce14c84c418a9c51c5ffa376511ff9d5b5ac66ac8de05b8e0df3c94efdda407c159e6ca00bc4ac15213b0adbcbe449749b8289b76974a58b4a1ddea29cbb9b06a6a9844c712b137b627ebbfba2b20d48260e407b2bf50dca33caf4060539c1f17490c0fd08c0b97423ac30757d4e5288470b2ac73255b0fb4bf372d2863847a8912fef23a5cb3cf98494a1d861f8b1926c77e038cd4e88da9af75dbe1e95135f6fb8c9cfb650f2e46ac4fc07258ac1ebe2e1556db79c8ffe08bc4da5e262210effcd201a6b970968f0b33344318ba1add43be675274329a5874f44f41508afd1c2b0deeb4ee9d1cb9718bd0c5c6c16c2b9b455ceca6b38db7d734465dc7a29d81b1644d66da07ef9addbd6262843f6f1af1607bbd465467bba15c8046323773d84df2d52615c98ec4fd7968dc4af0b48ef7feb52c1c02378f706ba6e9ca2bddf62e3aabbe97e723033b30361add063b7e29d1d5ba4c96bbb54ea22caf756a8a0a72c41014894e55a8e8844623ef317a0d04ddd0e', '20270102131104513000', 'first', 1, NULL, NULL, '\x47961058725ba7a79a984df5c9c58628d0db0bb211d07e37c8783f3b205aa8a04f725b89746287751b469f9947f21d5b35d35ece36464e150001552ff765d7a3f0f8fdba20d9ee3b69143e8784a4494fbc0894895b6b91657b80eebcc0fa5923', true, false, NULL, NULL, NULL);
INSERT INTO public.batch VALUES ('20270102131106477000', 'api', NULL, 'default', 'phased', 'app.deploy', 1, '"m1"', 'glob', '{}', '\x47961058eca409f047517147717966d35a4d654508c7ff005e4ae8ec1b04eee5d13e140508e9ae36d8825d9df6f459e5f32b65d2dc16474637f68b36e26b319e5721a7965ce733d5321bb8ca6004033f4ef055a23d1ca16b3004f5e4e5f25bef1d2be9c66e9f55163f9561b4d9860d8e6de607369ba06f169734792569228e5dbf106061506d80746afbb2a7f2', NULL, 'portal', '2027-01-02 13:11:06.48294+00', NULL, 'paused', 'awaiting_approval', 'It targets 1 minion. It waits for a second person''s approval. Waiting for a replica to take over this master.', NULL, NULL, 0, 1, 0, 0, 0, 0, 0, 0, NULL, NULL, '{"ping_jid":"20270102131106504000","answered":0,"begun_early":null,"notes":1,"slices":{"count":0,"open":0,"jids":{},"last":null},"controls":{"stop":null,"kill":false,"pause":{"code":"AWAITING_APPROVAL","text":"It targets 1 minion. It waits for a second person''s approval."},"further_holds":[],"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null,"not_after":null},"hold_changes":1},"stage":{"number":1,"of":1,"started":0},"budget":{"forgiven":0,"left":null},"turn":null,"expected_end":null,"openings":null,"gates":null,"approval":{"changed_by":[]},"pools":null}', false, NULL, 'saltbatch', '[{"name":null,"fun":"app.deploy","place":{"part":"STEPS","number":1,"kind":"JOB","run_on":null,"run_on_limit":0,"condition":false,"work":true}}]', false, NULL, NULL, false, false, NULL, NULL, 'token:portal', '\x47961058f348cec679e2527328452424fc12324d01efa6b64464b32e2aa9baf462c6abd44a8ef4586d820148a5cfe22f6a5236297f846d43d777d07b7f7b61e5ef0344199f0ca2d7b9a9b4a743eb0730d73141550ae329568b79dd3fb711f40565bbf510277e08642312b160d82d847a133f8f6354bc9dc185a07b4048025c31c968fd5e863e467052dbde9055a5aa2a87222d90e406c9edddbe462147419c0c85fa6a1c6800820af9f19de2f5462edc5310edd9cd2b85d17d04a587349ff9714b965732227cab5c261a0ad06fbde33fe2bd3944318cd96f428c0c4a1936ee9309980c95d9508d24a9ca8dbfa575a0b6a9cd03c49ca1005f17040bad4094b176fc4377242509ebc98649d8695c0bda200d62502e6da18e12de595747e9e61d4e8a94fdb7d881b629a7d82796ced0971fa82f1cbff4b410c9449505151a79167233d71b960181905c0d97939b82cb538db640e1f41f741f15f4df0926c14aad6eb0e1b3be8414eda7c33436cb2d708bceabfb1c27b4f042e56d73c72eea11017355e532b6f2e0a1e1d2f0e9d4208ae43053932e329c9ec8af92f9f371b75321da71bc316f4b6a525ea0dffbe66465a03c0e8a9004b8087d66de27c401cb314986bc9462208db49377d173ea928d62ff34fa14c7ff22d400b3a9f7d80788211635bb7b55c2ab5ba01ebf5685903ceaf78f24ddcd47ed3aee7da2e1e306e4625542be2eb22e3b17e7fc15fb39d47dd63174e0f0cb505cab5ce1ac65d280adca826da90c07b5be5caab2f5a0b70e13d444d780554edee31198e9f918b385cd52cd3f3ca4bac8588340dabde05dca38e5d931956c5077ad4c1e129748f9e6c89a84ffcbb63a7f0fdab2e97da27489f965fd553a6041f0a87d17021be36ba142a343625853a3898a9614dde824260899271b5a9d8c06b353cf7c69c2079bb42b5abadc16834f3687f287636de113b9f559cb113d0ed95105a4b5a9bed3f0a50186e0e1347b503530bc40f85fadc9ab91708986f63a1171b6b3b7e15a0da6c8a18b0ed06d1b910c606867cdfb7625a08b179ae8ec720570fdc9c3308eb79d444d2da08bbceee3fd3033c51da2bf9dac929ec756fb5f734942292b83ccd3152cf0d152b3680df17f94a1dbe98f5340436e34b3f166a69e98a00c021f2e4bd5833596f328d8aa059b0ae6b44cadf1797680c751c6c049d705ea2a3accda8bccbe522eb99a25643fd68216f2d53653a218dd3664483f78284fefa1558f5658ef26646f385d253e6adcf56caaf7e486af6348f395da47d9d720503b37105e1c8ed3224fa6a17ee5afe17a0fe02adf9b7426f4c6c051b1dcad2e116ad5f767b535b06629cfdbd014d15c957cc3fa737ce40e5b784db7d74469c206fd1be1e979ddffa817c567be9c8a2c17b83eadd63a66db5ae16bd50ee3791c11e85ce7385f813633e0d653505c7fa755a898c3d6f28f5cf7716c617b8e919cb12ba879160dfe1d590488d52a723e65596c9ae4b2c0ebaabe224936f53c2fcf538c3b5b2f261e52820d6c6b6a04390cdbda672f54b2ee5d9ee24f325e784ab3efe519e3ee3b1a44c54a4b9c363ab4e126dcc6f70630e6ab333a3da54effa8d90cf406539ce360fb1bb966dfbb473fe62b5cd18f68c3111d9b0cfe3a5655e2e468bd74fc706f7653ef4f6d997736f1402e738dfa14da0d0f2e7cff5e739ecd02fe1d1b391d74c4ca7163686aefae9cea2c7b05519c7cb18e5ba22f135faf3f2197a4566f45e3b3a6fdf1e616f9cbd7160b001da23aa7e2c58a8a221f8b3ece59366940042530bb702ab7c3b0624cf759d618a465d5bd9bedaf3fc1552216f31d1b513738862ce3a3332bed906fb9e7a13ee1f1d1eff0ff07600fcbe913a00920ceda78175318ef8ef4521fbf405b5079bc6c86fa176a91f3fcdf13d5dd252d0d45', '20270102131106296000', 'first', 2, NULL, NULL, '\x4796105888256819f056e31cf4c6a7b2ae1229f76e65d7e7971934b7b44e2fef9b02aec6bcad313e3d0ad62e7b4589d6ba95ad01e1d4252b56d8afbc858f2cdd3790ed83cbd743d96e2eb3e8414c44b59b4c0c2c49abe42209e68149ab673df4', true, false, NULL, 'app', 2);
INSERT INTO public.calendar VALUES ('nights', '{"zone":"Europe/Berlin","allow":[{"from":"22:00","to":"04:00"}]}', 0, 'portal', '2027-01-02 13:11:05.314835+00', NULL);
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (1, '20270102131104005000', 'default', '{"jid":"20270102131104005000","state":"running","reason":null,"reason_code":null,"window":2,"counts":{"targeted":4,"pinging":0,"queued":2,"running":2,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null},{"id":"m2","state":"running","reason":null,"reason_code":null},{"id":"m3","state":"queued","reason":null,"reason_code":null},{"id":"m4","state":"queued","reason":null,"reason_code":null}],"history":[{"at":"2027-01-02T13:11:04.302048Z","by":null,"kind":"started","text":"4 of 4 minions answered the ping.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (2, '20270102131104005000', 'default', '{"jid":"20270102131104005000","state":"running","reason":null,"reason_code":null,"window":2,"counts":{"targeted":4,"pinging":0,"queued":0,"running":2,"succeeded":2,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"succeeded","reason":null,"reason_code":null},{"id":"m2","state":"succeeded","reason":null,"reason_code":null},{"id":"m3","state":"running","reason":null,"reason_code":null},{"id":"m4","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (3, '20270102131104005000', 'default', '{"jid":"20270102131104005000","state":"running","reason":null,"reason_code":null,"window":2,"counts":{"targeted":4,"pinging":0,"queued":0,"running":1,"succeeded":3,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m3","state":"succeeded","reason":null,"reason_code":null},{"id":"m4","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (4, '20270102131104005000', 'default', '{"jid":"20270102131104005000","state":"failed","reason":"1 failed and 0 timed out, of 4 targeted.","reason_code":"minions_failed","window":2,"counts":{"targeted":4,"pinging":0,"queued":0,"running":0,"succeeded":3,"failed":1,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m4","state":"failed","reason":"The job returned retcode 1.","reason_code":"job_failed"}],"history":[{"at":"2027-01-02T13:11:04.435962Z","by":null,"kind":"finished","text":"Ended failed. 1 failed and 0 timed out, of 4 targeted.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (5, '20270102131104513000', 'default', '{"jid":"20270102131104513000","state":"pinging","reason":null,"reason_code":null,"window":null,"counts":{"targeted":0,"pinging":0,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (6, '20270102131104513000', 'default', '{"jid":"20270102131104513000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":1,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null},{"id":"m2","state":"queued","reason":null,"reason_code":null},{"id":"m3","state":"queued","reason":null,"reason_code":null},{"id":"m4","state":"queued","reason":null,"reason_code":null}],"history":[{"at":"2027-01-02T13:11:04.561989Z","by":null,"kind":"started","text":"4 of 4 minions answered the ping.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (7, '20270102131104513000', 'default', '{"jid":"20270102131104513000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":1,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (8, '20270102131104513000', 'default', '{"jid":"20270102131104513000","state":"paused","reason":"Stage 1 of 2 has ended. Resume to approve the next.","reason_code":"awaiting_approval","window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":0,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"succeeded","reason":null,"reason_code":null}],"history":[{"at":"2027-01-02T13:11:04.612024Z","by":null,"kind":"awaiting_approval","text":"Stage 1 of 2 has ended. Resume to approve the next.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (9, '20270102131104513000', 'default', '{"jid":"20270102131104513000","state":"paused","reason":"Stage 1 of 2 has ended. Resume to approve the next.","reason_code":"awaiting_approval","window":2,"counts":{"targeted":4,"pinging":0,"queued":3,"running":0,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[{"at":"2027-01-02T13:11:04.718169Z","by":"portal","kind":"changed","text":"Changed batch to 50%, batch_wait to 0.1, max_failures to 1.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (10, '20270102131104764000', 'default', '{"jid":"20270102131104764000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":1,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null},{"id":"m2","state":"queued","reason":null,"reason_code":null},{"id":"m3","state":"queued","reason":null,"reason_code":null},{"id":"m4","state":"queued","reason":null,"reason_code":null}],"history":[{"at":"2027-01-02T13:11:04.806322Z","by":null,"kind":"started","text":"4 of 4 minions answered the ping.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (11, '20270102131104764000', 'default', '{"jid":"20270102131104764000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":2,"running":1,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"succeeded","reason":null,"reason_code":null},{"id":"m2","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (12, '20270102131104764000', 'default', '{"jid":"20270102131104764000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":2,"running":1,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (13, '20270102131105088000', 'default', '{"jid":"20270102131105088000","state":"scheduled","reason":"It starts at 2999-01-01T00:00:00Z.","reason_code":"not_before","window":null,"counts":{"targeted":0,"pinging":0,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (14, '20270102131105390000', 'default', '{"jid":"20270102131105390000","state":"paused","reason":"It targets 1 minion. It waits for a second person''s approval.","reason_code":"awaiting_approval","window":null,"counts":{"targeted":1,"pinging":0,"queued":1,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"queued","reason":null,"reason_code":null}],"history":[{"at":"2027-01-02T13:11:05.434596Z","by":null,"kind":"awaiting_approval","text":"It targets 1 minion. It waits for a second person''s approval.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (15, '20270102131105515000', 'default', '{"jid":"20270102131105515000","state":"scheduled","reason":"It starts at 2999-01-01T00:00:00Z.","reason_code":"not_before","window":null,"counts":{"targeted":0,"pinging":0,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (16, '20270102131104764000', 'default', '{"jid":"20270102131104764000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":2,"running":1,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (17, '20270102131105910000', 'default', '{"jid":"20270102131105910000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":1,"pinging":0,"queued":0,"running":1,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null}],"history":[{"at":"2027-01-02T13:11:05.959066Z","by":null,"kind":"started","text":"1 of 1 minions answered the ping.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (18, '20270102131105910000', 'default', '{"jid":"20270102131105910000","state":"succeeded","reason":null,"reason_code":null,"window":1,"counts":{"targeted":1,"pinging":0,"queued":0,"running":0,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"succeeded","reason":null,"reason_code":null}],"history":[{"at":"2027-01-02T13:11:05.975995Z","by":null,"kind":"finished","text":"Ended succeeded.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (19, '20270102131106131000', 'default', '{"jid":"20270102131106131000","state":"pinging","reason":null,"reason_code":null,"window":null,"counts":{"targeted":1,"pinging":1,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"pinging","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (20, '20270102131106131000', 'default', '{"jid":"20270102131106131000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":1,"pinging":0,"queued":0,"running":1,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null}],"history":[{"at":"2027-01-02T13:11:06.166435Z","by":null,"kind":"started","text":"1 of 1 minions answered the ping.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (21, '20270102131106131000', 'default', '{"jid":"20270102131106131000","state":"succeeded","reason":null,"reason_code":null,"window":1,"counts":{"targeted":1,"pinging":0,"queued":0,"running":0,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"succeeded","reason":null,"reason_code":null}],"history":[{"at":"2027-01-02T13:11:06.185726Z","by":null,"kind":"finished","text":"Ended succeeded.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (22, '20270102131106296000', 'default', '{"jid":"20270102131106296000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":1,"pinging":0,"queued":0,"running":1,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null}],"history":[{"at":"2027-01-02T13:11:06.425491Z","by":null,"kind":"started","text":"1 of 1 minions answered the ping.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (23, '20270102131106296000', 'default', '{"jid":"20270102131106296000","state":"succeeded","reason":null,"reason_code":null,"window":1,"counts":{"targeted":1,"pinging":0,"queued":0,"running":0,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"succeeded","reason":null,"reason_code":null}],"history":[{"at":"2027-01-02T13:11:06.440955Z","by":null,"kind":"finished","text":"Ended succeeded.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (24, '20270102131106477000', 'default', '{"jid":"20270102131106477000","state":"paused","reason":"It targets 1 minion. It waits for a second person''s approval.","reason_code":"awaiting_approval","window":null,"counts":{"targeted":1,"pinging":0,"queued":1,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"queued","reason":null,"reason_code":null}],"history":[{"at":"2027-01-02T13:11:06.516723Z","by":null,"kind":"awaiting_approval","text":"It targets 1 minion. It waits for a second person''s approval.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (25, '20270102131105390000', 'default', '{"jid":"20270102131105390000","state":"paused","reason":"It targets 1 minion. It waits for a second person''s approval. Waiting for a replica to take over this master.","reason_code":"awaiting_approval","window":null,"counts":{"targeted":1,"pinging":0,"queued":1,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (26, '20270102131104764000', 'default', '{"jid":"20270102131104764000","state":"running","reason":"Waiting for a replica to take over this master.","reason_code":"stream_down","window":1,"counts":{"targeted":4,"pinging":0,"queued":2,"running":1,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (27, '20270102131104513000', 'default', '{"jid":"20270102131104513000","state":"paused","reason":"Stage 1 of 2 has ended. Resume to approve the next. Waiting for a replica to take over this master.","reason_code":"awaiting_approval","window":2,"counts":{"targeted":4,"pinging":0,"queued":3,"running":0,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (28, '20270102131106477000', 'default', '{"jid":"20270102131106477000","state":"paused","reason":"It targets 1 minion. It waits for a second person''s approval. Waiting for a replica to take over this master.","reason_code":"awaiting_approval","window":null,"counts":{"targeted":1,"pinging":0,"queued":1,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.flyway_schema_history VALUES (1, '1', 'batches', 'SQL', 'V1__batches.sql', -337396476, 'postgres', '2027-01-02 13:10:59.097017', 33, true);
INSERT INTO public.flyway_schema_history VALUES (2, '2', 'resolved request', 'SQL', 'V2__resolved_request.sql', 188386339, 'postgres', '2027-01-02 13:10:59.159466', 4, true);
INSERT INTO public.flyway_schema_history VALUES (3, '3', 'submitter', 'SQL', 'V3__submitter.sql', -1007743491, 'postgres', '2027-01-02 13:10:59.173853', 4, true);
INSERT INTO public.flyway_schema_history VALUES (4, '4', 'what ran', 'SQL', 'V4__what_ran.sql', -1122288352, 'postgres', '2027-01-02 13:10:59.190505', 8, true);
INSERT INTO public.flyway_schema_history VALUES (5, '5', 'patch night', 'SQL', 'V5__patch_night.sql', 762045917, 'postgres', '2027-01-02 13:10:59.206545', 2, true);
INSERT INTO public.flyway_schema_history VALUES (6, '6', 'calendars', 'SQL', 'V6__calendars.sql', 1657430519, 'postgres', '2027-01-02 13:10:59.215146', 7, true);
INSERT INTO public.flyway_schema_history VALUES (7, '7', 'templates and schedules', 'SQL', 'V7__templates_and_schedules.sql', -909172323, 'postgres', '2027-01-02 13:10:59.227843', 15, true);
INSERT INTO public.flyway_schema_history VALUES (8, '8', 'engine cursor', 'SQL', 'V8__engine_cursor.sql', -1334345064, 'postgres', '2027-01-02 13:10:59.255107', 1, true);
INSERT INTO public.flyway_schema_history VALUES (9, '9', 'fence and defaults', 'SQL', 'V9__fence_and_defaults.sql', -662421541, 'postgres', '2027-01-02 13:10:59.262518', 14, true);
INSERT INTO public.flyway_schema_history VALUES (10, '10', 'Defaults and digests', 'JDBC', 'dev.saltbatch.upgrade.V10__Defaults_and_digests', NULL, 'postgres', '2027-01-02 13:10:59.281262', 13, true);
INSERT INTO public.flyway_schema_history VALUES (11, '11', 'rollouts', 'SQL', 'V11__rollouts.sql', 633521878, 'postgres', '2027-01-02 13:10:59.298482', 20, true);
INSERT INTO public.flyway_schema_history VALUES (12, '12', 'encrypted returns', 'SQL', 'V12__encrypted_returns.sql', -1001177816, 'postgres', '2027-01-02 13:10:59.326132', 9, true);
INSERT INTO public.flyway_schema_history VALUES (13, '13', 'empty denials', 'SQL', 'V13__empty_denials.sql', 485259426, 'postgres', '2027-01-02 13:10:59.339843', 2, true);
INSERT INTO public.flyway_schema_history VALUES (14, '14', 'texts and freezes', 'SQL', 'V14__texts_and_freezes.sql', -1582543561, 'postgres', '2027-01-02 13:10:59.345381', 10, true);
INSERT INTO public.flyway_schema_history VALUES (15, '15', 'pools', 'SQL', 'V15__pools.sql', 1451322864, 'postgres', '2027-01-02 13:10:59.360241', 13, true);
INSERT INTO public.flyway_schema_history VALUES (16, '16', 'phases', 'SQL', 'V16__phases.sql', 2090905399, 'postgres', '2027-01-02 13:10:59.376976', 9, true);
INSERT INTO public.flyway_schema_history VALUES (17, '17', 'peers', 'SQL', 'V17__peers.sql', 896172112, 'postgres', '2027-01-02 13:10:59.389319', 3, true);
INSERT INTO public.freeze_history VALUES ('default', 1, true, 'portal', 'Audit', '2027-01-02 13:11:05.851733+00');
INSERT INTO public.freeze_history VALUES ('default', 2, false, 'portal', NULL, '2027-01-02 13:11:05.888187+00');
INSERT INTO public.history VALUES ('20270102131104005000', 1, '2027-01-02 13:11:04.302048+00', NULL, 'started', '4 of 4 minions answered the ping.', NULL);
INSERT INTO public.history VALUES ('20270102131104005000', 2, '2027-01-02 13:11:04.435962+00', NULL, 'finished', 'Ended failed. 1 failed and 0 timed out, of 4 targeted.', NULL);
INSERT INTO public.history VALUES ('20270102131104513000', 1, '2027-01-02 13:11:04.561989+00', NULL, 'started', '4 of 4 minions answered the ping.', NULL);
INSERT INTO public.history VALUES ('20270102131104513000', 2, '2027-01-02 13:11:04.612024+00', NULL, 'awaiting_approval', 'Stage 1 of 2 has ended. Resume to approve the next.', NULL);
INSERT INTO public.history VALUES ('20270102131104513000', 3, '2027-01-02 13:11:04.718169+00', 'portal', 'changed', 'Changed batch to 50%, batch_wait to 0.1, max_failures to 1.', NULL);
INSERT INTO public.history VALUES ('20270102131104764000', 1, '2027-01-02 13:11:04.806322+00', NULL, 'started', '4 of 4 minions answered the ping.', NULL);
INSERT INTO public.history VALUES ('20270102131105390000', 1, '2027-01-02 13:11:05.434596+00', NULL, 'awaiting_approval', 'It targets 1 minion. It waits for a second person''s approval.', NULL);
INSERT INTO public.history VALUES ('20270102131105910000', 1, '2027-01-02 13:11:05.959066+00', NULL, 'started', '1 of 1 minions answered the ping.', NULL);
INSERT INTO public.history VALUES ('20270102131105910000', 2, '2027-01-02 13:11:05.975995+00', NULL, 'finished', 'Ended succeeded.', NULL);
INSERT INTO public.history VALUES ('20270102131106131000', 1, '2027-01-02 13:11:06.166435+00', NULL, 'started', '1 of 1 minions answered the ping.', NULL);
INSERT INTO public.history VALUES ('20270102131106131000', 2, '2027-01-02 13:11:06.185726+00', NULL, 'finished', 'Ended succeeded.', NULL);
INSERT INTO public.history VALUES ('20270102131106296000', 1, '2027-01-02 13:11:06.425491+00', NULL, 'started', '1 of 1 minions answered the ping.', NULL);
INSERT INTO public.history VALUES ('20270102131106296000', 2, '2027-01-02 13:11:06.440955+00', NULL, 'finished', 'Ended succeeded.', NULL);
INSERT INTO public.history VALUES ('20270102131106477000', 1, '2027-01-02 13:11:06.516723+00', NULL, 'awaiting_approval', 'It targets 1 minion. It waits for a second person''s approval.', NULL);
INSERT INTO public.home VALUES (true, '7726197145681831680/16394', '{""}');
INSERT INTO public.lease VALUES ('default', NULL, 1, '2027-01-02 13:11:14.282887+00', '2027-01-02 13:10:55.028111+00', NULL, 'websocket', '[{"name":"127.0.0.1:19401","problem":null,"stream":"websocket"}]', NULL);
INSERT INTO public.minion VALUES ('20270102131104005000', 'm1', 'succeeded', NULL, NULL, NULL, 0, false, '2027-01-02 13:11:04.302048+00', '2027-01-02 13:11:04.375896+00', NULL, 'none', 1, 1, '20270102131104005000', 1, '2027-01-02 13:11:04.302048+00', false, NULL, DEFAULT, NULL, false, false, NULL);
INSERT INTO public.minion VALUES ('20270102131104005000', 'm2', 'succeeded', NULL, NULL, NULL, 0, false, '2027-01-02 13:11:04.302048+00', '2027-01-02 13:11:04.383743+00', NULL, 'none', 1, 1, '20270102131104005000', 1, '2027-01-02 13:11:04.383077+00', false, NULL, DEFAULT, NULL, false, false, NULL);
INSERT INTO public.minion VALUES ('20270102131104005000', 'm3', 'succeeded', NULL, NULL, NULL, 0, false, '2027-01-02 13:11:04.384157+00', '2027-01-02 13:11:04.406337+00', NULL, 'none', 1, 1, '20270102131104005000', 2, '2027-01-02 13:11:04.384157+00', false, NULL, DEFAULT, NULL, false, false, NULL);
INSERT INTO public.minion VALUES ('20270102131106131000', 'm1', 'succeeded', NULL, NULL, NULL, 0, false, '2027-01-02 13:11:06.166435+00', '2027-01-02 13:11:06.185559+00', NULL, 'none', 1, 1, '20270102131106131000', 1, '2027-01-02 13:11:06.184842+00', false, NULL, DEFAULT, NULL, false, false, NULL);
INSERT INTO public.minion VALUES ('20270102131104005000', 'm4', 'failed', 'job_failed', 'The job returned retcode 1.', NULL, 1, false, '2027-01-02 13:11:04.384157+00', '2027-01-02 13:11:04.434649+00', NULL, 'none', 1, 2, '20270102131104409000', 3, '2027-01-02 13:11:04.408619+00', false, NULL, DEFAULT, NULL, false, false, NULL);
INSERT INTO public.minion VALUES ('20270102131104513000', 'm2', 'queued', NULL, NULL, 'r1', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, DEFAULT, NULL, false, false, NULL);
INSERT INTO public.minion VALUES ('20270102131104513000', 'm3', 'queued', NULL, NULL, 'r1', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, DEFAULT, NULL, false, false, NULL);
INSERT INTO public.minion VALUES ('20270102131104513000', 'm4', 'queued', NULL, NULL, 'r2', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, DEFAULT, NULL, false, false, NULL);
INSERT INTO public.minion VALUES ('20270102131104513000', 'm1', 'succeeded', NULL, NULL, 'r1', 0, false, '2027-01-02 13:11:04.561989+00', '2027-01-02 13:11:04.611231+00', NULL, 'none', 2, 1, '20270102131104588000', 2, '2027-01-02 13:11:04.610472+00', false, NULL, DEFAULT, NULL, false, false, NULL);
INSERT INTO public.minion VALUES ('20270102131104764000', 'm3', 'queued', NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, DEFAULT, NULL, false, false, NULL);
INSERT INTO public.minion VALUES ('20270102131104764000', 'm4', 'queued', NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, DEFAULT, NULL, false, false, NULL);
INSERT INTO public.minion VALUES ('20270102131104764000', 'm1', 'succeeded', NULL, NULL, NULL, 0, false, '2027-01-02 13:11:04.806322+00', '2027-01-02 13:11:04.833789+00', NULL, 'none', 1, 1, '20270102131104764000', 1, '2027-01-02 13:11:04.83204+00', false, NULL, DEFAULT, NULL, false, false, NULL);
INSERT INTO public.minion VALUES ('20270102131104764000', 'm2', 'running', NULL, NULL, NULL, NULL, false, '2027-01-02 13:11:04.83399+00', NULL, NULL, 'sent', 1, 1, '20270102131104764000', 2, '2027-01-02 13:11:04.83399+00', false, NULL, DEFAULT, NULL, false, false, '{"witness":{"value":"20270102131104790000"},"witness_asked":false,"repeats":0}');
INSERT INTO public.minion VALUES ('20270102131105390000', 'm1', 'queued', NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, DEFAULT, NULL, false, false, NULL);
INSERT INTO public.minion VALUES ('20270102131105910000', 'm1', 'succeeded', NULL, NULL, NULL, 0, false, '2027-01-02 13:11:05.959066+00', '2027-01-02 13:11:05.975806+00', NULL, 'none', 1, 1, '20270102131105910000', 1, '2027-01-02 13:11:05.975756+00', false, NULL, DEFAULT, NULL, false, false, NULL);
INSERT INTO public.minion VALUES ('20270102131106296000', 'm1', 'succeeded', NULL, NULL, NULL, 0, false, '2027-01-02 13:11:06.425491+00', '2027-01-02 13:11:06.44073+00', NULL, 'none', 1, 1, '20270102131106296000', 1, '2027-01-02 13:11:06.425491+00', false, NULL, DEFAULT, NULL, false, false, NULL);
INSERT INTO public.minion VALUES ('20270102131106477000', 'm1', 'queued', NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, DEFAULT, NULL, false, false, NULL);
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (1, '20270102131104005000', 'start', 'default', NULL, '2027-01-02 13:11:04.349692+00', NULL);
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (2, '20270102131104005000', 'done', 'default', NULL, '2027-01-02 13:11:04.441067+00', NULL);
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (3, '20270102131104513000', 'start', 'default', NULL, '2027-01-02 13:11:04.56359+00', NULL);
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (4, '20270102131104764000', 'start', 'default', NULL, '2027-01-02 13:11:04.814316+00', NULL);
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (5, '20270102131105910000', 'start', 'default', NULL, '2027-01-02 13:11:05.964384+00', NULL);
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (6, '20270102131105910000', 'done', 'default', NULL, '2027-01-02 13:11:05.98219+00', NULL);
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (7, '20270102131106131000', 'start', 'default', NULL, '2027-01-02 13:11:06.172276+00', NULL);
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (8, '20270102131106131000', 'done', 'default', NULL, '2027-01-02 13:11:06.194215+00', NULL);
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (9, '20270102131106296000', 'start', 'default', NULL, '2027-01-02 13:11:06.427071+00', NULL);
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (10, '20270102131106296000', 'done', 'default', NULL, '2027-01-02 13:11:06.446048+00', NULL);
INSERT INTO public.phased_rollout VALUES ('20270102131106296000', '\x47961058b22b7cf97cd8adb86044e8d7716c530272f97c22af1ed7b4766f95e6def9c137be05eed203d36214a64e18aae13f5afaaac1deec44569328e1db9a8f07e48fbb37a63848184bbb69d7427b8346de7e2e22465ee57dc93b3dc3f629e027e033df50d68ccaf0ecf185f9c1547e5f5c60266d6b44d765ab3f693bc654f0bc544f0fd2b17b4c348a32f842cc92f1d050cb35c6fd502b737e11afdf81f10adfed122974776efde13ebc50b7181f13c4038dde2eda91', NULL, 1, false, 'token:portal', '{"asked":{"kind":"FIRST","by":"portal","at":"2027-01-02T13:11:06.297672Z","body":{},"of":null,"after":0,"comment":null},"approved":true,"pause":null,"stop":null,"rolls_back":false,"before":null}');
INSERT INTO public.pool VALUES ('cluster', '740a4626-1aeb-46c9-b10e-a664aeb50d65', 'default', '\x4796105854026b1e6a58de39e642b5842ae83bb7e9df68daf528b024412d149dfd28a96153885b26827a7b8ede5220c4f1b731e2f202c4773c7e6b89b5766abd172b3911ae2e2f', NULL, 0, 'portal', '2027-01-02 13:11:05.564931+00');
INSERT INTO public.pool_check VALUES ('740a4626-1aeb-46c9-b10e-a664aeb50d65', '{"version":0,"members_of":{"master":"default","target":{"type":"list","expression":"","names":["m3","m4"],"list":true},"group_by":null},"checked_at":"2027-01-02T13:11:05.604939Z","problem":null}');
INSERT INTO public.pool_history OVERRIDING SYSTEM VALUE VALUES (1, 'cluster', '2027-01-02 13:11:05.562058+00', 'portal', 'stored', NULL, NULL, NULL, false);
INSERT INTO public.pool_member VALUES ('740a4626-1aeb-46c9-b10e-a664aeb50d65', 'm3', '', true, 'available', '2027-01-02 13:11:05.602664+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.pool_member VALUES ('740a4626-1aeb-46c9-b10e-a664aeb50d65', 'm4', '', true, 'available', '2027-01-02 13:11:05.604906+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.replica VALUES ('d4230b59-34b6-412e-bf82-dad3dc7703d0', 0, 'default', '2027-01-02 13:11:06.60666+00');
INSERT INTO public.rollout VALUES ('20270102131104513000', 'default', NULL, false, NULL, 'running', NULL, NULL, NULL, 0, 0, 0, NULL, '{}', '{}', NULL, NULL, NULL, NULL, NULL, NULL, '{}', false);
INSERT INTO public.rollout VALUES ('20270102131104005000', 'default', NULL, false, NULL, 'failed', 'minions_failed', '1 failed and 0 timed out, of 4 targeted.', '{"targeted":4,"pending":0,"running":0,"done":3,"unchanged":0,"failed":1,"unknown":0,"rolled_back":0,"rollback_failed":0}', 1, 1, 1, NULL, '{}', '{}', NULL, NULL, NULL, NULL, '2027-01-02 13:11:04.487508+00', NULL, '{}', false);
INSERT INTO public.rollout VALUES ('20270102131104764000', 'default', NULL, false, NULL, 'running', NULL, NULL, NULL, 0, 0, 0, NULL, '{}', '{}', NULL, NULL, NULL, NULL, NULL, NULL, '{}', false);
INSERT INTO public.rollout VALUES ('20270102131105088000', 'default', NULL, false, NULL, 'running', NULL, NULL, NULL, 0, 0, 0, NULL, '{}', '{}', NULL, NULL, NULL, NULL, NULL, NULL, '{}', false);
INSERT INTO public.rollout VALUES ('20270102131105390000', 'default', 'patch', false, NULL, 'running', NULL, NULL, NULL, 0, 0, 0, NULL, '{}', '{}', NULL, NULL, NULL, NULL, NULL, NULL, '{}', false);
INSERT INTO public.rollout VALUES ('20270102131105515000', 'default', NULL, false, NULL, 'running', NULL, NULL, NULL, 0, 0, 0, NULL, '{}', '{}', NULL, NULL, NULL, NULL, NULL, NULL, '{}', false);
INSERT INTO public.rollout VALUES ('20270102131105910000', 'default', NULL, false, NULL, 'rolled_back', 'rolled_back', 'The change was undone on 1 minion.', '{"targeted":1,"pending":0,"running":0,"done":0,"unchanged":0,"failed":0,"unknown":0,"rolled_back":1,"rollback_failed":0}', 2, 3, 3, NULL, '{}', '{}', NULL, 'rolled_back', 'It is rolled back.', NULL, '2027-01-02 13:11:06.213278+00', NULL, '{}', false);
INSERT INTO public.rollout VALUES ('20270102131106296000', 'default', NULL, false, NULL, 'running', NULL, NULL, NULL, 1, 2, 2, NULL, '{}', '{}', NULL, NULL, NULL, NULL, NULL, '{default}', '{}', false);
INSERT INTO public.rollout_history VALUES ('20270102131104005000', 1, '2027-01-02 13:11:04.487508+00', NULL, 'ended', 'Ended failed. 1 failed and 0 timed out, of 4 targeted.', NULL);
INSERT INTO public.rollout_history VALUES ('20270102131105910000', 1, '2027-01-02 13:11:06.028374+00', NULL, 'ended', 'Ended succeeded.', NULL);
INSERT INTO public.rollout_history VALUES ('20270102131105910000', 2, '2027-01-02 13:11:06.122119+00', 'portal', 'rolling_back', 'Batch 20270102131106131000 rolls back 1 minion.', NULL);
INSERT INTO public.rollout_history VALUES ('20270102131105910000', 3, '2027-01-02 13:11:06.213278+00', NULL, 'ended', 'Ended rolled_back. The change was undone on 1 minion.', NULL);
INSERT INTO public.rollout_history VALUES ('20270102131106296000', 1, '2027-01-02 13:11:06.361589+00', NULL, 'phase_started', 'Phase schema on master default: Its turn has come, in batch 20270102131106296000.', NULL);
INSERT INTO public.rollout_history VALUES ('20270102131106296000', 2, '2027-01-02 13:11:06.471919+00', NULL, 'phase_started', 'Phase app on master default: Its turn has come, in batch 20270102131106477000.', NULL);
INSERT INTO public.rollout_phase VALUES ('20270102131106296000', 1, 'schema', 'default', 'schema.migrate', NULL, '{"number":1,"place":0,"name":"schema","master":"default","turn":0,"once":false,"fun":"schema.migrate","calendar":null,"dry_run":false,"has_subset":false,"has_rollback":false,"rolls_back":false,"own_approval":false,"wait_for_down":null}', '{}', '{"turn":"TAKEN","tries":{"state":"SUCCEEDED","reason":null,"counts":{"PENDING":0,"RUNNING":0,"DONE":1,"FAILED":0,"UNKNOWN":0},"waiting":{"until":null,"awaited":[],"back":[],"pause":null,"stop":null},"decided":1,"notes":1,"due_at":null,"finished_at":"2027-01-02T13:11:06.471919Z","drained":{"minions":[],"has_cleanup":false}},"obstacle":null,"forgiven":0,"passed_over":false}', NULL, 2, NULL, '{}');
INSERT INTO public.rollout_phase VALUES ('20270102131106296000', 2, 'app', 'default', 'app.deploy', NULL, '{"number":2,"place":1,"name":"app","master":"default","turn":0,"once":false,"fun":"app.deploy","calendar":null,"dry_run":false,"has_subset":false,"has_rollback":false,"rolls_back":false,"own_approval":true,"wait_for_down":null}', '{}', '{"turn":"TAKEN","tries":{"state":"RUNNING","reason":null,"counts":null,"waiting":{"until":null,"awaited":[],"back":[],"pause":null,"stop":null},"decided":0,"notes":0,"due_at":null,"finished_at":null,"drained":{"minions":[],"has_cleanup":false}},"obstacle":null,"forgiven":0,"passed_over":false}', NULL, 1, NULL, '{}');
INSERT INTO public.schedule VALUES ('monthly', 0, 'patch', '\x47961058d82c25bb6e25520fc1146f4f8cd7cf4dea6e8f26e4148605d6170a62380fc46d7c7aa36224018d4b34aa4c108faf6b3bd4f0a9a37ecc8f60a2e5510835c634163b1113639988bb5b8bfc3ea8f5fe9bc695ab6958f9f15f8aab60ee367408ac48e55840fcb46eaf1246663089f82a73ae6ca1e0e4450aa2aff18294', NULL, NULL, 'token:portal', 'portal', '2027-01-02 13:11:05.344402+00', '[]', NULL);
INSERT INTO public.template VALUES ('patch', 1, true, '\x4796105815dca343623e4f290ac992dfd2ffcd1486613276a3e0216d48373cc96c0bd59394575998bb619c922ae2740a17f1dc88caaa37c034ee8595bd6b87ed566d01a2cab6419a40c1495505aca249a587a90811375eaff9190966e94ef3461c09b927c1f43a83f7f7c80464a8e5474e807f87688bbab8ee0808ddba363085247ec8d8de0a406a8ee13b781d05e651d1d9d13fe90aff2ee79f2273396c6628bc239ce0c37a9000286bcc6d5a0812b4b976a6d3e2da0406b9a11a77dd97dd909b1021c0e56db80c82184f562d00675a704a1998457bc1fd8191fd12ba2f4d6454b67a9a829eaf9375dea2920798162eecce9ef1a8b535c89e062bf1e2c4ce11195f3533c9da84bca58310f8204046c320be63b9f9c08e072c5606ca555c1d87b7220a0200c544a3918989b990f9f18dc6f10a3df172ec2547a1cbc951c4cbc89568be3157dcdb4bc72948ed3d38398c5bf1f09388945a24a0d47f06b714c4d33bf35d6f4bd1a93332a324', '[]', 'portal', '2027-01-02 13:11:05.340328+00', NULL);
SELECT pg_catalog.setval('public.command_id_seq', 1, true);
SELECT pg_catalog.setval('public.event_id_seq', 28, true);
SELECT pg_catalog.setval('public.outbox_id_seq', 10, true);
SELECT pg_catalog.setval('public.pool_history_id_seq', 1, true);
SELECT pg_catalog.setval('public.replica_number', 0, true);
SELECT pg_catalog.setval('public.webhook_id_seq', 1, false);
ALTER TABLE ONLY public.attempt
    ADD CONSTRAINT attempt_pkey PRIMARY KEY (batch, minion, step, attempt);
ALTER TABLE public.attempt
    ADD CONSTRAINT attempt_state_is_known CHECK ((state = ANY (ARRAY['running'::text, 'succeeded'::text, 'failed'::text, 'timed_out'::text, 'skipped'::text]))) NOT VALID;
ALTER TABLE ONLY public.batch
    ADD CONSTRAINT batch_pkey PRIMARY KEY (jid);
ALTER TABLE ONLY public.calendar
    ADD CONSTRAINT calendar_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.command
    ADD CONSTRAINT command_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.ended_session
    ADD CONSTRAINT ended_session_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.event
    ADD CONSTRAINT event_pkey PRIMARY KEY (batch, id);
ALTER TABLE ONLY public.firing
    ADD CONSTRAINT firing_pkey PRIMARY KEY (schedule, due_at);
ALTER TABLE ONLY public.flyway_schema_history
    ADD CONSTRAINT flyway_schema_history_pk PRIMARY KEY (installed_rank);
ALTER TABLE ONLY public.freeze_history
    ADD CONSTRAINT freeze_history_pkey PRIMARY KEY (master, number);
ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (batch, number);
ALTER TABLE ONLY public.home
    ADD CONSTRAINT home_pkey PRIMARY KEY (single);
ALTER TABLE ONLY public.lease
    ADD CONSTRAINT lease_master_epoch_key UNIQUE (master, epoch);
ALTER TABLE ONLY public.lease
    ADD CONSTRAINT lease_pkey PRIMARY KEY (master);
ALTER TABLE ONLY public.master_freeze
    ADD CONSTRAINT master_freeze_pkey PRIMARY KEY (master);
ALTER TABLE ONLY public.minion
    ADD CONSTRAINT minion_pkey PRIMARY KEY (batch, id);
ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (batch, kind);
ALTER TABLE ONLY public.phased_rollout
    ADD CONSTRAINT phased_rollout_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.pool_check
    ADD CONSTRAINT pool_check_pkey PRIMARY KEY (pool);
ALTER TABLE ONLY public.pool_history
    ADD CONSTRAINT pool_history_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.pool
    ADD CONSTRAINT pool_id_key UNIQUE (id);
ALTER TABLE ONLY public.pool_member
    ADD CONSTRAINT pool_member_pkey PRIMARY KEY (pool, minion);
ALTER TABLE ONLY public.pool
    ADD CONSTRAINT pool_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.replica
    ADD CONSTRAINT replica_number_key UNIQUE (number);
ALTER TABLE ONLY public.replica
    ADD CONSTRAINT replica_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.return_sample
    ADD CONSTRAINT return_sample_pkey PRIMARY KEY (batch, step);
ALTER TABLE ONLY public.rollout_history
    ADD CONSTRAINT rollout_history_pkey PRIMARY KEY (rollout, number);
ALTER TABLE ONLY public.rollout_phase
    ADD CONSTRAINT rollout_phase_pkey PRIMARY KEY (rollout, number);
ALTER TABLE ONLY public.rollout
    ADD CONSTRAINT rollout_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.stream_cursor
    ADD CONSTRAINT stream_cursor_pkey PRIMARY KEY (master);
ALTER TABLE ONLY public.template
    ADD CONSTRAINT template_pkey PRIMARY KEY (name, version);
ALTER TABLE ONLY public.webhook
    ADD CONSTRAINT webhook_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.webhook_turn
    ADD CONSTRAINT webhook_turn_pkey PRIMARY KEY (receiver);
CREATE INDEX attempt_awaiting_late_return ON public.attempt USING btree (jid, minion) WHERE (retcode IS NULL);
CREATE INDEX attempt_by_executor ON public.attempt USING btree (run_on, batch) WHERE (run_on IS NOT NULL);
CREATE INDEX attempt_in_the_clear ON public.attempt USING btree (batch, minion) WHERE (returned IS NOT NULL);
CREATE INDEX batch_by_fun ON public.batch USING btree ("left"(fun, 100), jid);
CREATE UNIQUE INDEX batch_by_idempotency_key ON public.batch USING btree (idempotency_key, submitter) WHERE (idempotency_key IS NOT NULL);
CREATE INDEX batch_by_original ON public.batch USING btree (retry_of) WHERE (retry_of IS NOT NULL);
CREATE INDEX batch_by_rolled_back ON public.batch USING btree (rollback_of) WHERE (rollback_of IS NOT NULL);
CREATE UNIQUE INDEX batch_by_rollout ON public.batch USING btree (rollout, number);
CREATE INDEX batch_by_series ON public.batch USING btree ("left"(COALESCE(series, name), 100), jid) WHERE (name IS NOT NULL);
CREATE INDEX batch_expired ON public.batch USING btree (jid) WHERE expired;
CREATE INDEX batch_unfinished ON public.batch USING btree (master, jid) WHERE (finished_at IS NULL);
CREATE INDEX batch_with_returns ON public.batch USING btree (finished_at) WHERE (has_returns AND (finished_at IS NOT NULL));
CREATE INDEX batch_with_whole_secrets ON public.batch USING btree (jid) WHERE whole_secrets;
CREATE INDEX batch_without_spec ON public.batch USING btree (jid) WHERE (spec IS NULL);
CREATE INDEX event_by_master ON public.event USING btree (master, id);
CREATE INDEX flyway_schema_history_s_idx ON public.flyway_schema_history USING btree (success);
CREATE INDEX history_approvals ON public.history USING btree (batch) WHERE (kind = 'approved'::text);
CREATE INDEX minion_by_id ON public.minion USING btree (id, batch);
CREATE INDEX minion_troubled ON public.minion USING btree (batch, id) WHERE troubled;
CREATE INDEX outbox_unsent ON public.outbox USING btree (master, id) WHERE (data IS NOT NULL);
CREATE INDEX pool_history_by_pool ON public.pool_history USING btree (pool, id);
CREATE INDEX pool_history_pending ON public.pool_history USING btree (pool) WHERE pending;
CREATE INDEX rollout_by_template ON public.rollout USING btree (template, id) WHERE (template IS NOT NULL);
CREATE INDEX rollout_news_by_rollout ON public.rollout_news USING btree (rollout);
CREATE INDEX rollout_phase_by_preview ON public.rollout_phase USING btree (preview) WHERE (preview IS NOT NULL);
CREATE INDEX rollout_phase_waiting ON public.rollout_phase USING btree (master) WHERE (awaited <> '{}'::text[]);
CREATE INDEX rollout_rollback_failed ON public.rollout USING btree (finished_at) WHERE (state = 'rollback_failed'::text);
CREATE INDEX rollout_unfinished ON public.rollout USING btree (master, id) WHERE (finished_at IS NULL);
CREATE UNIQUE INDEX template_latest ON public.template USING btree (name) WHERE latest;
CREATE INDEX webhook_by_rollout ON public.webhook USING btree (rollout, receiver, id);
CREATE INDEX webhook_due ON public.webhook USING btree (receiver, due_at);
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.attempt FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.batch FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.calendar FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.command FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.ended_session FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.event FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.firing FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.freeze_history FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.history FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.lease FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.master_freeze FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.minion FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.outbox FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.phased_rollout FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.pool FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.pool_check FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.pool_history FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.pool_member FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.replica FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.return_sample FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.rollout FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.rollout_history FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.rollout_news FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.rollout_phase FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.schedule FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.stream_cursor FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.template FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.webhook FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
CREATE TRIGGER fence BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.webhook_turn FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_older_replica('17');
ALTER TABLE ONLY public.attempt
    ADD CONSTRAINT attempt_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.batch
    ADD CONSTRAINT batch_rollout_fkey FOREIGN KEY (rollout) REFERENCES public.rollout(id);
ALTER TABLE ONLY public.command
    ADD CONSTRAINT command_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.event
    ADD CONSTRAINT event_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.firing
    ADD CONSTRAINT firing_schedule_fkey FOREIGN KEY (schedule) REFERENCES public.schedule(name) ON DELETE CASCADE;
ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.minion
    ADD CONSTRAINT minion_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.phased_rollout
    ADD CONSTRAINT phased_rollout_id_fkey FOREIGN KEY (id) REFERENCES public.rollout(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.pool_check
    ADD CONSTRAINT pool_check_pool_fkey FOREIGN KEY (pool) REFERENCES public.pool(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.pool_member
    ADD CONSTRAINT pool_member_pool_fkey FOREIGN KEY (pool) REFERENCES public.pool(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.return_sample
    ADD CONSTRAINT return_sample_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.rollout_history
    ADD CONSTRAINT rollout_history_rollout_fkey FOREIGN KEY (rollout) REFERENCES public.rollout(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.rollout_phase
    ADD CONSTRAINT rollout_phase_rollout_fkey FOREIGN KEY (rollout) REFERENCES public.rollout(id) ON DELETE CASCADE;
