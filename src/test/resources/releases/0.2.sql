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
    run_on text COLLATE pg_catalog."C"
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
    resolved_request bytea,
    submitter text,
    step_titles text,
    dry_run boolean,
    comment text,
    rollback_of text,
    has_rollback boolean,
    rollback_due boolean,
    calendar text,
    launch text,
    requester text,
    CONSTRAINT batch_finished_has_a_time CHECK (((finished_at IS NOT NULL) = (state = ANY (ARRAY['succeeded'::text, 'partial'::text, 'failed'::text, 'cancelled'::text])))),
    CONSTRAINT batch_finished_holds_no_slot CHECK (((finished_at IS NULL) OR (((pinging + queued) + running) = 0))),
    CONSTRAINT batch_from_the_gateway_has_credentials_until_it_ends CHECK (((credentials IS NOT NULL) = ((origin = ANY (ARRAY['local_async'::text, 'local_batch'::text])) AND (finished_at IS NULL)))),
    CONSTRAINT batch_jid_has_20_digits CHECK ((jid ~ '^[0-9]{20}$'::text)),
    CONSTRAINT batch_state_is_known CHECK ((state = ANY (ARRAY['scheduled'::text, 'pinging'::text, 'running'::text, 'paused'::text, 'stopping'::text, 'succeeded'::text, 'partial'::text, 'failed'::text, 'cancelled'::text])))
);
CREATE TABLE public.calendar (
    name text NOT NULL COLLATE pg_catalog."C",
    definition text NOT NULL,
    version bigint NOT NULL,
    updated_by text NOT NULL,
    updated_at timestamp with time zone NOT NULL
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
CREATE TABLE public.firing_webhook (
    receiver text NOT NULL,
    schedule text NOT NULL COLLATE pg_catalog."C",
    fired_for timestamp with time zone NOT NULL,
    tries integer DEFAULT 0 NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL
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
    stream text
);
CREATE TABLE public.master_freeze (
    master text NOT NULL,
    comment text NOT NULL,
    frozen_by text NOT NULL,
    frozen_at timestamp with time zone NOT NULL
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
    rescued boolean,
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
CREATE TABLE public.schedule (
    name text NOT NULL COLLATE pg_catalog."C",
    version bigint NOT NULL,
    template text NOT NULL,
    definition bytea NOT NULL,
    due_at timestamp with time zone,
    lost_until timestamp with time zone,
    editor text NOT NULL,
    updated_by text NOT NULL,
    updated_at timestamp with time zone NOT NULL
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
    updated_at timestamp with time zone NOT NULL
);
CREATE TABLE public.webhook (
    receiver text NOT NULL,
    batch text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    status text NOT NULL,
    tries integer DEFAULT 0 NOT NULL,
    due_at timestamp with time zone DEFAULT now()
);
INSERT INTO public.attempt VALUES ('20261226125601496000', 'm1', 1, 1, '20261226125601496000', 'succeeded', NULL, NULL, 0, '"by m1"', NULL, false, '2026-12-26 12:56:01.866499+00', '2026-12-26 12:56:01.903263+00', -8148949508770208854, NULL, NULL, NULL);
INSERT INTO public.attempt VALUES ('20261226125601496000', 'm2', 1, 1, '20261226125601496000', 'succeeded', NULL, NULL, 0, '"by m2"', NULL, false, '2026-12-26 12:56:01.866499+00', '2026-12-26 12:56:01.904206+00', -6493943271847906133, NULL, NULL, NULL);
INSERT INTO public.attempt VALUES ('20261226125601496000', 'm3', 1, 1, '20261226125601496000', 'succeeded', NULL, NULL, 0, '"by m3"', NULL, false, '2026-12-26 12:56:01.924232+00', '2026-12-26 12:56:01.927608+00', -6284152409748235305, NULL, NULL, NULL);
INSERT INTO public.attempt VALUES ('20261226125601496000', 'm4', 1, 1, '20261226125601496000', 'failed', 'job_failed', 'The job returned retcode 1.', 1, '"by m4"', 'by ‹minion›', false, '2026-12-26 12:56:01.924232+00', '2026-12-26 12:56:01.928201+00', -6961236507847227068, NULL, NULL, NULL);
INSERT INTO public.attempt VALUES ('20261226125601496000', 'm4', 1, 2, '20261226125601928000', 'failed', 'job_failed', 'The job returned retcode 1.', 1, '"by m4"', 'by ‹minion›', false, '2026-12-26 12:56:01.928413+00', '2026-12-26 12:56:01.960366+00', -6961236507847227068, NULL, NULL, NULL);
INSERT INTO public.attempt VALUES ('20261226125602019000', 'm1', 1, 1, '20261226125602019000', 'succeeded', NULL, NULL, 0, '"by m1"', NULL, false, '2026-12-26 12:56:02.12563+00', '2026-12-26 12:56:02.125746+00', -8148949508770208854, NULL, NULL, NULL);
INSERT INTO public.attempt VALUES ('20261226125602019000', 'm1', 2, 1, '20261226125602125000', 'succeeded', NULL, NULL, 0, '"by m1"', NULL, false, '2026-12-26 12:56:02.145403+00', '2026-12-26 12:56:02.145994+00', -8148949508770208854, NULL, NULL, NULL);
INSERT INTO public.attempt VALUES ('20261226125602298000', 'm1', 1, 1, '20261226125602298000', 'succeeded', NULL, NULL, 0, '"by m1"', NULL, false, '2026-12-26 12:56:02.336923+00', '2026-12-26 12:56:02.355396+00', -8148949508770208854, NULL, NULL, NULL);
INSERT INTO public.batch VALUES ('20261226125601496000', 'api', NULL, 'default', 'finished', 'bad.job', 1, '"*"', 'glob', '{"ticket":"OPS-1"}', '\x4796105819278c2501de0f0b7df15dc9fefaa21e89b15ebe2151b2f058da23124651d17ec275763f1d6c306b6c5d748ea658c210cf7d18729e33db0d1452770a0b765f2fb74a6bfe792429706f5e2910b017abb281f8992bc26b7fe1cee747f8236e2d7652f69366ead6f318f81a28460080673cb2ff01af2749a5d366fd69e6b8dc764b0ad669cb30cef4e7e17b7691cc4bef76bcdd683408573ea0f27c35d0104e8a9a8c58f967bd2e0e114148781a159d4286af74f18c686bea1cd09d6f35959d95bae10e', NULL, 'portal', '2026-12-26 12:56:01.497353+00', NULL, 'failed', 'minions_failed', '1 failed and 0 timed out, of 4 targeted.', NULL, 2, 0, 0, 0, 3, 1, 0, 0, 0, '2026-12-26 12:56:01.866499+00', '2026-12-26 12:56:01.960651+00', '{"ping_jid":"20261226125601800000","answered":4,"notes":2,"slices":{"count":3,"open":0,"jids":{"1.2":"20261226125601928000"},"restart_checked":false},"controls":{"stop":null,"kill":false,"pause":null,"further_holds":null,"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null,"not_after":null},"hold_changes":0},"stage":{"number":1,"of":1,"started":4},"budget":{"forgiven":0,"left":null},"turn":null,"expected_end":null,"openings":null,"gates":null,"approval":null}', false, '\x479610582d99e759c19ae2e30498bebe125688ea1730009ce70ffe4978b5e6528485a7317fc029dd552362ecc6aac794c9b6ff9c0ab8cf24df832df5ee6ae6042cf91b1c7d0b0c8c78b76ddfb5c221d1045513219078185506abef626c45c29db5b9e8935efb42efa7b7acef87b7a369f04f42821b3b872097757309f7d396f11e1ebaa68e84c8ed7b5fd2ec1dd7dd1e3cc0d094955533f70dc04ad5f5460dc905420fe4983d9143fd20c802f1180ff78a0362091c6ba3ee5a1667dadffe37030e2b058d4c9804c7009753168497f6b1cce7d00553f7c126d2224978b5f62e3dc1af45e43cbc8288f397f936fcf5890abe08ba3263aac29ebc1fed6266b7c53a6eb9ac01021bc71c25b7c25026563a215e08d2003e52f6cbc77d16b4ae03cfa67991c3411de099cd51b583ee573446b5e4e6d758e2dd11e7cb5e8529c81ff5ec701d67a678633023975e34a0b128ec6a94a98cba253eda2945de86581fb535e808aad0c290edc98847e0bc81c4ccc7935c5f6de1940c6543db7d3b8fcb7d69fe962330344172fb60e04f2a35ab6c0ca97629933559fc11365f86f0208e320cadc0d3df1a3acc6039ea78416d0b40a42d5da605e24e4a7679af7b6832f478d7f3cb54b3acbb5b4fd3b8d06d06ffb5976419737607c857602250ebbbb90b8e32543c7ecc149b087e4542577a247d487cd2e2b0901947b03e9fb1fb9b33289390aa796a07b5f1f16d7fdf48f38cdaa2971b5d82bef66470b948f8387dd0de6d6a2c5da1d1aa2e09acc11ed600c8cbb12ad71c699744b4e017be91bea482a9c88b41f6b3f41e63de95e5642501c78b5fb414d7bf1e862ee4353318575b341d67d164657af355033736493871f083c0df1585bd150c7ba8d3d6094c887786566d5e3f944b04ad06c14d6e513a6b2e2563e34fab81af35df2d63227a4daf62a51de47d15ea1d64178a679ccf38b755884c786d7b4b7b5ef4b9c86069143f4dafe14a3e60f5b221d47e2b34310180b8ce4e4edc644ff7811380c7110dbdb5ff32a5e5761bf86441a35af5636b274b1a6a84fd4f58fddf86ee7e0345b47ce538dc0b1b800476e1cac62604560d1a6aec5668a6da9fadaad839aece0709cd8e81081cd91db392cbd2d3ca26bfcacf91840c4938170a12137364b0ca620504dd857c4c5ebee1019ae2d2c49cf59a961f1c783f3a683d9505bea1ac4e751ba8091f31795789373fc2658594edf09230c642519a8b80f3d5f62886c22383831a610e05ea142e401696cbb53a31fa69a37a68df52519b0449383c639fb9734ad348dc6db95a05a8d87f15b111e7e4f0b044471da47fc86c1e50758ece93e28891ba0e2c56ea9417631fca3fa28cad4b5f5379e833c4259054b71a31998d4f6024d929fbc4aa22777ee9dbba369fde5ee92f0e5652c0f838006652e4', 'token:portal', '[{"name":null,"fun":"bad.job","place":{"part":"STEPS","number":1,"kind":"JOB","run_on":null,"run_on_limit":0,"condition":false}}]', false, NULL, NULL, false, false, NULL, NULL, NULL);
INSERT INTO public.batch VALUES ('20261226125602019000', 'api', NULL, 'default', 'paused', 'first.step,second.step', 2, '"*"', 'glob', '{}', '\x47961058a62e936f6b94cf8fd358cec24bc14a70f699d3a40a86ce1f3d25a05596894544bd24ec8c4654588f16624902509d25252e1a8b416d1a66850523422b0810a1666dc88b4ecf8ad82b49fddf81c704a4da40d12d42566ea2267c16ffe6a3437e00bf1ef0d2f3f849d3aaa6cf0da2b10d10d1e9a4413e2b84ffffe847ec603dd444fafa7ad9278612921f19588687b197e2ceca1e524eefec13903147c3f7e2ab06e8649b37d8b87d79a3be3d5c6e27f5e21870220bb0a9dd54bd14d29146362dffaf9ebf5d053b18d1e197c79ec116140d2c0c00977867767d4d2d', NULL, 'portal', '2026-12-26 12:56:02.019934+00', NULL, 'paused', 'awaiting_approval', 'Stage 1 of 2 has ended. Resume to approve the next. Waiting for a replica to take over this master.', NULL, 2, 0, 3, 0, 1, 0, 0, 0, 0, '2026-12-26 12:56:02.099417+00', NULL, '{"ping_jid":"20261226125602068000","answered":4,"notes":3,"slices":{"count":2,"open":0,"jids":{"2.1":"20261226125602125000"},"restart_checked":false},"controls":{"stop":null,"kill":false,"pause":{"code":"AWAITING_APPROVAL","text":"Stage 1 of 2 has ended. Resume to approve the next."},"further_holds":null,"tuning":{"window":{"share":{"amount":50,"percent":true}},"delay":null,"rest":"PT0.1S","max_failures":{"amount":1,"percent":false},"not_after":null},"hold_changes":1},"stage":{"number":2,"of":2,"started":0},"budget":{"forgiven":0,"left":1},"turn":"r1","expected_end":null,"openings":null,"gates":null,"approval":null}', false, '\x4796105810e254c0fd3b07fd4f61b2f93e714e43a11c2c855cff5ffc16b3f734b256c0970ccf3a9b9e4df07f16ca98712c0f8d76b9b4abe2b90629c2832c2abb4de60be2358bc5c436e62405014fb5b5fd5778e2e51ed74977c965f247c2f393ec42fce50bbcced0ee8f0adb3188703b20596c7ed99eb115ace623520b8a8b26b40c3a6786fbdac8e5ee025bcf572e1989b64c0f903e74d6cb46fa914fef08bb8ac035f732e44500c73a50a6b2dec4d7cac78bbe81475eec81f30c7d9e20211006f10a326a5620fe6e079710f2545928394a1cb5db419d94556a4f8f8060f79d252bee4bf1a14368ac4398ac69d723e43ce997b2a305c7493492043c504903fe6011a14e50e9a85e69e6f2ff8899c5a97a3715772a336f0ec6041ce101adc49ae05559c885b73731bae91ad7f967d845b518117b1f8e791ec814a70aaab9bed4599da532429a9eb3245ab1e8a4b7ff7fe2750b7298017cfc78ffc7738a61f1d24ace3ad9da484d526ddd8e575bd0388a557f01d2b3b253b3e9256f62dde80a6ab847b90a7f5c98d13075dc8a08b7e739c1281df5a0ed005f53f9dc5820b60bf070a868b0982d50d3e2220911a6661db82a5a03aea544f9354a038f56b738b911f6c5659d2703908e7b8e58ee2d1ec7caf320549369e16e0de9216b4d69f9b1941b8ea7bdab0fa52a7907371563058e0b808e1406c48110efecc35960367dcd33a5f73ffccf7c07fcbc1fecc01a35ccf94267b7022e6a4014b316e8aa1762203f88031702164278f0f582d71a8cb0aeb8f112b27ff09375f17e51cf421dbb17f257c730fd0372e38982ac0babb77f183df952aab9c0964f2009f4876bde896ac1aaa4b86cf29c895424f26f1c31639b77c1f59819c6f8e3336fbb001ef29dc8437cd15cf9cfd9fd87a67288587334487c3577fcaaae47fe903382494c40220f671628a9c5a7902f3643167df0bbd52b6fa4d9f2644a11ff82bc35e566d235837a771900438510ab20f5302bdad18604666e9684745ef18adacbfe0f4dd03c336d8bc0ba78b0bc9f07acb2ab25657b560b8544b9e1dbead38236dfa649855eb00e065a9a712e33c177c5f194e141371be7029abbb8e8e52f9afa0bab9030e2e103215b0fe30151f75c0820f73763c3a2100269fa94af7d8e37594bae4a6ed2d898650cce1e6dbfd3d8d6d2aac60d08d4e1fc881781472b2fc2927404b1fb8af65e0d835b2b0f4688ed7ac44af0402fb2eda245b3301ce521de5bb0e6edc321630289626d265fb8a4e71f4cda301a102d3ae92e4b21d3ee4edef3a6d3b72b2748f1385ee91b1329f1f8827c5ca071f71d82b6335286924eec9876a199e735d45569e824c0543e7d765fcd6cb75c3b47de221332f2dc31cb67b554459f05ed1da2f657d1a9926378a633494bb5e0d1a3a3960c66b472cf61046eb995b5332db059899a60e360acb5a28684f72a7f2b287b0f4c791487e8ae86c965ff4b7e33f567ea4b0158aee51b7899b8ca8d67d63829b2d72b914433a4b1ebabef083e365cedb1f7fea911ec87992a0eb99566ecdedaebad2fc2313af790745100165eabe3083c0427a5286a30029004c27783d09a6e55d504402dd519c8439a4930912deda2b82b2e50bf57462176414dcc32c73c7d485f4331cda7f6fd22f246986b72efa3454e476afc6aade9558c2c6684a4ce35f78ef64d1c4bb0213179dbd66f49ddf27ed3008cd746ec04be9a0bb40dfb61c7c4a3adbeb2b080496714852768896e77628596e008c92fba04094658d0edd6344e2656705ecc5162f7a33ddb6033c23ea99a2fc3624efcf20e8a72bf7c86c084e163efb73f', 'token:portal', '[{"name":null,"fun":"first.step","place":{"part":"STEPS","number":1,"kind":"JOB","run_on":null,"run_on_limit":0,"condition":false}},{"name":null,"fun":"second.step","place":{"part":"STEPS","number":2,"kind":"JOB","run_on":null,"run_on_limit":0,"condition":false}}]', false, NULL, NULL, false, false, NULL, NULL, NULL);
INSERT INTO public.batch VALUES ('20261226125602761000', 'api', NULL, 'default', 'delegated', 'pool.drain,pkg.patch,pool.enable,pkg.undo', 4, '"m1"', 'glob', '{}', '\x4796105822f86b70ac08acf5a68bc92b249a6fa490c8db2d5b7065dedf5c7ad6cbed35b41c60eaae5ad7c52c5d3b08b0d446584ea47412fb6ca86b2e25f80f150e991890308ce1fc6197d4f79f316e908e78beebf9488d700dbb6fd9df5d68a571039a92c4e19ada37fa666cca06c8f0aed317cedfabdc519b18a8dc005b55bb216658a69f6bc86e5119080d7662abc985218e1cac58703246cf7df1f2056b891a7d4418bee6a4a3e5797a3988b19bed052ae575697919f442cc3a1f5a0f978c55e8784467058eeba5e0f9d8870097cc0d8cb11f411a6f1dc863b014a034cf9b2622d30f88be170c3b0e69dfcf793bd431869bea1dc6e648a3bf3b1f605c3842c26aca61e34e3f6f37d3453d5a6c4e7fd6fceeb0d574ff4bf1ce4ae512ee3aa300', NULL, 'portal', '2026-12-26 12:56:02.761958+00', NULL, 'paused', 'awaiting_approval', 'It targets 1 minion. It waits for a second person''s approval. Waiting for a replica to take over this master.', NULL, NULL, 0, 1, 0, 0, 0, 0, 0, 0, NULL, NULL, '{"ping_jid":"20261226125602797000","answered":0,"notes":1,"slices":{"count":0,"open":0,"jids":{},"restart_checked":false},"controls":{"stop":null,"kill":false,"pause":{"code":"AWAITING_APPROVAL","text":"It targets 1 minion. It waits for a second person''s approval."},"further_holds":null,"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null,"not_after":null},"hold_changes":1},"stage":{"number":1,"of":1,"started":0},"budget":{"forgiven":0,"left":null},"turn":null,"expected_end":null,"openings":null,"gates":null,"approval":{"changed_by":null}}', false, '\x479610583f9f1a01aeb0f1b3f00c3b33bafb02465debb4705697994271d3db6e5e7a6cbd5beaf1cee3c7a75b610bad565a15b4b6f4c0ddbaec50b7c3739f4d3c3298da51cf81609d8195d536082041b6e2c750211fcd93c2ca83e60df0b7e5c291a2134f8e7188fe0f2836c70024539e8fb7cd38b2b46ad6c7762d0df2aaf673e6280bcc288afc75d3a02adc10d868a6a0a757d6644cdaa2c2ce23748122001af225637bda6911ded525a51770f45a1d82c809cef8c9fdb2d9bacf5c09a4b0ac023c5ad731c90e59398dc7d3462a585df91d167309aebaa2e1b3cd09e477df55a63b884e1919ab1703f3b63e5177917b0e0bf0b6b077edbcfadce6679b983e7892d0f2fa9a322ca1acc423217c4254c65a95a99cecc6c3faacd878a005f6cdd2d768cbbcf30949b47335ff538bb1ce5efabed70f144505887a6c7963e474816caa2acd2c19af4ea57316a804334eda3c4be30672b1413b00716fecbc721997ae3814d54f08b092fccc882b3ade198eccc499025cd7b97b35d8a51ace89ea9f70b6d6ce0c0251fa7d160886ea9fc166193018c81e9714f2fb10e4d405f9d393a30fa50ffc7bc589d139faa3b43b543a2fa19f150fe5005f935d5c108a703f00a0ccbac40ec195340ffa4e8531015dd9631c42a3f14ff4b79ed492659d782eb997d796fadbdc014308b923f76a09f9e4c95fc7ce40e31c80bf1362298be417bde48caa509ab8874ba7ebfdcefafc31878571e135aae25f22a06e83906b3ad0008977b621d95a384ef04395ab7269c4b04848c6ce4a97a5049905e155ca24a8fd3de04a0dad1012c3ae4c18329f088bff7d4b585d8fab2349f22761ae718c828f0942ef6bda96bed9b3972a0ca2c9ee3758deb6bc077e2cad6abec2c4176fc9ebdaaaf1ed8f9f44b4ad3111186041ef16ef247cd7d21815ff244a7fa3ffd52e6b0e02b641042e688bb428984654818e47320194673eb4d8f72ff7f81bf11c28c58f6b2f40b59525c350f3525b70b83aeab2bfee4add8d93490244a43a4b4179cc39b861b7820093d0977c3201f5935ae1b5ea00456381bbad8642d50286358143aef1f5e812f27230286eafcbc12de3c40ec3abc48d197d9ce4122958106e52d7dc2b647b742607fcde1bace317c1fe36d84682705c3ee5502c2608fb57a7cf0ebd691b9253d89bb07654545f23c3c4edfc99fd6d64aa3b127abb93f32964ab5d8bca763c81072661bab5d64f3342bf9055912fa55d53acd97296f09b1946822aa9403bbb2aae829b1419f327266626677ee99f77cde270608640e553d0ca6a20f525dea6da7abef119f87d6c5c46ac6e3b04d98690f2b1ce168cd34d6b091fe62e782e5119817d1191c8620e4c275df7ff8499a9b217b67d4f94e7a9e10e5c204351db90ae0b75738eef4ad59025bb6876c8e3faf67ad25e9ec297aed62aaf383e30300a44239ec3ebd0aca6b35651b02150e098e6981a056488e48d9a458c5949dc9a6cbf9a32fbe52625d7669e3358be07c0f6677b30a3d7e250b2935bbae233c2bda189cbace22bcb75d8f7f531e33fe3f45f99f0b7b41c004800113e0f297e267b9d5eb56dc854876d3b1f1f328fcf6e702137ff6cd1aa82e0fcaf486f2ec6d04aa2e859a055b6f95637042436a3d2e9e16344d8454546b79cd4337639d3f49e51233dcf4a868268e313551a4f3f5283ba6f971b080ff298437357c07c69b4f5ce1e85f651a77b691bf0c723c7dfb2ea9d6ae1ed81912dafbef2dbd18f2ad10e6bb5b9f3ecf1dd033c6f1bce363937e1c3a157aa3d927461fa3995d2848ff89eaa8f2d69c6530f42b5c0a15fafa7b5217c962b879ff9b5dad7abc25dd938efc0335c0f9174749f5923f564ec43e58326e0004dc7364788555d5323ef25a9558583772a77bf2d947312a462287ffefb891ca8ac98436ea794c3c084ee49e1c008c1184b6e0a1d660280711313d4ae776f6409af210c6218799800851f33be3ccfe064731b8715aea012bca9eef42264c586f131ec832355d94dcde1a923a90f8160b210b149e51a0d05e8312703c1533655ef50a455098b7a987a477e626356a67b6157610df4bf4335fc62509cbae2d6604e7f44fd66cd579c1d0112c23746507a7c4eff42d71362ffe0c150d3860e54936f58cb0c35d763b81d3ee0739a04910b5be4123897d51e60f6c7fd9ff4f56d0059ea05ef4a8101505973241bc7972daeb7a3cc714cdfef38aed7cff6134205f2f24f2c851b3147f8f14e65dc986f8451e0506b4ef7e28fdcc0bdb0bbcf3762f59635c0c5ce39c7f868e8d9b7c212157c58e650706643ed70e6e26eecc6fabd248c58e8aa9524fd1df53eee086fdf63ab6100387b7ab43086f7bff09d59a813af36ee9922392fc001c9c4976d81e1f18702ac76ca90ed0e4b09faacedc5752863fffd7229094c8bc7285c1e0a3c986de5d1ba377b8569cf60820ce56e4657ad7b089db10524c002035ecb74667705bd3a86675f494929c90fc541011feccc80127c6cca1aacbbe1869340062822b0c87f17e177b1d4c9c25b63a78954149a68b9db86bd7f4f2f9bbf4c471365e9962035334a222936147c004964b35347b71efcc16bb24cd989ddbd4a5eb9a97826eeda89b3a1e3aa4433064ad5f11a0db107bd6dfcc9b2b3f3ea8d859e8b233e7b00f4650cd43f0c9b748bf58aeaf970d41f994fa429b47254e56a07d67db558c23bb8fb32179f71f070945c799853213b342e514989a2d461a7d1923a1e56649b9f4f0ef8d6c54a623a05500a900e81dd56e2992ff7d61d8103b65871bf32e3a3fe50063806f96ef61ae999ab9ab458585a81665c0d5815e2fbb3f1f4eb17949d02b208681fa9d9830a6ee9f87bc076e3883d549d1732b88c8f9e2783df86388150ef38cc3e64e2ff4d8861cb1963f19eed8b86ed91b91e73fd47b326d78f91fa85d99f21d3389fcac420960deaf4ae444b37f184c4a64c6ebd9b5327d87b5b4182e365d3788af2ec43104989018dd6d6eac706111e90fee0b6d438af5d4bac67357bbc1a76e62ea08b671d9f07396e9a70b1a30c766ee1eaf86660b543afe68e96e53bca5d2842cd68ae272313cb4110ba28691464c7e2b669d1ee5ef228a329d268b38eb2d7d6a7107544ce000b28ec3692c2aa70d4da584a9593274ff09a3a82c4440a1d2b38d73e64f3655daee134dda98f6511c47a8906ca863d0cdfbae5176e00492bffbab73e', 'token:portal', '[{"name":null,"fun":"test.ping","place":{"part":"STEPS","number":0,"kind":"CHECK","run_on":null,"run_on_limit":0,"condition":false}},{"name":null,"fun":"pool.drain","place":{"part":"STEPS","number":1,"kind":"JOB","run_on":"m3","run_on_limit":1,"condition":false}},{"name":null,"fun":"pkg.patch","place":{"part":"STEPS","number":2,"kind":"JOB","run_on":null,"run_on_limit":0,"condition":false}},{"name":null,"fun":"pool.enable","place":{"part":"ALWAYS","number":1,"kind":"JOB","run_on":"m3","run_on_limit":1,"condition":false}}]', false, NULL, NULL, true, false, NULL, '{"template":"patch","version":1,"schedule":null,"secrets":[]}', 'token:portal');
INSERT INTO public.batch VALUES ('20261226125602298000', 'api', NULL, 'default', 'running', 'slow.job', 1, '"*"', 'glob', '{}', '\x47961058fa303bac8ef8117e2af408dfdedd2ce920642351e7bd5c6dbbf3e3488cf9427d4149a5ce3301695454c22b478b07635bd78d4982486502c5df49201f67567fe418a0e4afaf7f19a8006abc09930f4b52d1e411e9d66a5b5b82b6b26eae7ac942b2bb06a5fb53ec95a03b9381d7ffbfaa4beb3a1f34987d05ac4994dc055ef26188fd824827568cf8', NULL, 'portal', '2026-12-26 12:56:02.298923+00', NULL, 'running', 'stream_down', 'Waiting for a replica to take over this master.', NULL, 1, 0, 2, 1, 1, 0, 0, 0, 0, '2026-12-26 12:56:02.336923+00', NULL, '{"ping_jid":"20261226125602321000","answered":4,"notes":1,"slices":{"count":2,"open":0,"jids":{},"restart_checked":false},"controls":{"stop":null,"kill":false,"pause":null,"further_holds":null,"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null,"not_after":null},"hold_changes":0},"stage":{"number":1,"of":1,"started":2},"budget":{"forgiven":0,"left":null},"turn":null,"expected_end":null,"openings":null,"gates":null,"approval":null}', false, '\x47961058f8bb7ba0b91e09dba58ec1adf4c0153ff23da8366b895862a3802a65364565ff200cb0560d0c9ab5862447b1c53b4776e09a235307e4ffb08a32d58dedda5b84f576ab14b2e95daf8a85a2cc6fbed714171da9f85cf2e4657c0e92928ef112441ebceb00bf0ad49061018d7e1cd7fd307248d0a33e6c9d5f06cfa63f49ce3c9d508b18bc8df1b26924b2fe39434d16eb390567e0f1b53a8fd1edbf9d384ad796363a47dde5d82d404a8e594e2ec2d6041648280e00c9746d276c0cb4efd11795fe0f58db71e018fc0ec1c60cd4c546529c1cb727d947e3b71f2ad3488b8954f806c1e561dfcec9c6a77df4dda309556c8611fdc53cc20c617743122cf65d916fd8b970dd1714d525b942624382684c7b33557cc81b78e3da4af3db4a04583b2e83dd1848bc074481a0f26cdf1c7e46bf6f7c78be9173ae277839e133fbbb453767716febb438d447b2b47948e4b2a7c1bc7e692041fa99fef2f7d58ee5ba23830405fd125418ab6f9bc1c8763a3c01ae61966a919124fe565b9862031265df7379ca4e5615519e8e1a5a1f0894c43a5b3fb683da5a8ee560612d45ec513383707fc1ad3c27a4e8efb53ea24bc0367f94cb71b7f73753b6afa583ef41037425af26f6b15e8bfbc309541f656cca3e0f970d6ae37afcd1b154f14498be085a0426814378aaf909e6b763a64b14b193323e79310afa95dbd91b52df9b5687bf54f356414d51b41ae5668c7e6b99368d70409f97e6c7eefb2229f8e32fd886a7e1524071abe013b5589181727f295f14e23afa8020bea718fb05aa788ff08f7437ea0cc5797e51b88cb87a377ace97c909ce1d2a115db64f0f2fb487ab926ad7cd62c4bfb71ae3bf1e66e6863801aae88753606c3f98987af9d55763abc58217d79f0f035ea33bdcfcb7236a35a8a80458602836234bfb59d671d43d22fd5012d3bd391694f884c526d02482184b1f263946c1abf7b8046cb9f8b0dedee18218d139b69d7597def6bbe16e2653a7211d9919043eff539589dd3ff19d9ad18f7407fb6cf16408c0e2004a755dfdf9e6c6604ea6091614efc5924de8fde7f038872c8308f4b4d9927e8284fa14c2e24846245eea2f7d5c1f3f0d58ae0f40102fb618aaffa997218fa6e198a3431eaef2543582f90c060b06e37f914948e5f7ada9c546de6e983bdf32a6ab7bbea3d54326a426c81bedca40de26bde97f6607d3d69f01c1ba9953efd757b2267c9e9f25408e75fbf5765d0db85bd9cf76cf9f1ae08de85fe57239b06c7a8b37c95c47624945a809bef962a7e7c8810c10838f4c7fe9e1342fcd822064573fef917330528d06a8fc256711af9a097630032766b5cf76035a87273b4bf9ce09903f830b63a2fbf395ec6aee4892a5f6e32f662ed249d2ec0e', 'token:portal', '[{"name":null,"fun":"slow.job","place":{"part":"STEPS","number":1,"kind":"JOB","run_on":null,"run_on_limit":0,"condition":false}}]', false, NULL, NULL, false, false, NULL, NULL, NULL);
INSERT INTO public.batch VALUES ('20261226125602408000', 'local_async', NULL, 'default', 'scheduled', 'late.job', 1, '"*"', 'glob', '{}', '\x4796105884262aeb7697a67a9f2825b31195be88922b86089628b48fd21cfd13e62955444e15cefa0547ce57008ec2f710be177d49d6662aec8f90f79b4a064db57afc8695d7c32635918c6ee5c58d733aff2483160d716ccdf21c2a804dc8e2893cdd274caee2a8e913806cab90f841c94a8d8840da697f461d94b917188d2fe8d50baf0af2f52e6e8d72ce9262cffe5d30a9f890ba38545a08efaa0018b4cbf9f1de7da32b4fe296221e1d89bd9d599bdd', '\x47961058319f172bb95eae0ab9d2f5ba3be36734631ca63e54a93aced3fb0f7426dc5852d2626caa6c31306f73d52364e48d94b19cfe8100f088038f7f277f9505', 'uyuni', '2026-12-26 12:56:02.408936+00', NULL, 'scheduled', 'not_before', 'It starts at 2999-01-01T00:00:00Z.', NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, '{"ping_jid":null,"answered":0,"notes":0,"slices":{"count":0,"open":0,"jids":{},"restart_checked":false},"controls":{"stop":null,"kill":false,"pause":null,"further_holds":null,"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null,"not_after":null},"hold_changes":0},"stage":{"number":1,"of":1,"started":0},"budget":{"forgiven":0,"left":null},"turn":null,"expected_end":null,"openings":null,"gates":null,"approval":null}', false, '\x47961058e6112862df38104c3573a414ac9719edf1eac65930e766ded3d4ec1f61c22bbc5c80211ed7a1a3433228dc75faf4691752f406462fc9d533b4bfdc93e7a647ad00c5f062782cb95af5cb74e7e603c8dc4010853b7ae8a6fb75e10a8fe88ab49f30b453bbd58bdb4035eebf054d23097f767470bd8c80d753aa8e5899abcefa59608dd2a59e7f0132edde9eb6440bcd2aa12ae0f42a8fb2f08a5cf994cb08fbb33d354cd733e7f757e958cede0c780942fd0e55c9f2a0100330cb97d4f4309af3ee7f467a8ed94e0502c367ed4cdc632eaea3c70b42caa1c4680145f3f515245476a32d00caa2d53731d62decf63eb18230822c4041e30eb3190d48c347e01bf8fba0005ff8b15def61e9e8aadff5631dde41e7262e7e0adc3df4f8f2920dbd9852e45de51604b66c5fb0e686009489a5cdcffe25505b9831d355b555bff82947e1d9aacf8d14e90d0ddec347a5b263259d54e2c66fdc31e319cd054059fdc407eb64ff39f964ba549f46773e115e7a7ca2e11b6483f5bfaa1f261e68fd9c738823b2d618e6572b99b2ffb8b81f6223e25eee68fca05afcc3722445325725c18675467ed740c736339b419d85a9a61c55ef2d1c8283cf57e9daa565b5600a7dde5bc0aac5e0ea7d8a48dc0122b186afaee5e8429e14507b07df469986a62fbf4f1c1554e8709d7e37c39fccb50beaedede2e34c58fb6633a8972be09ef17721f2f7793fdec7f510fcd7eeda0a73ea50df8e915976876d1fea8508cdba3ccae29aa221946c60210cb2f54de6d05cefb120fde9420d523b29ebbef81940d90424f07b94a986494f87479ba785441b736c842b5ec963d8e60113aae6418da4f212dc7a2bf5f6194d5108e513f404e9bb9fbc3c136d79b8e5acd59d5005c40ad116bbfab1b31db8d98022df72c695fe6a6292b2f8a73b4de8cec14421ae33a98acf2dec43412237e19117f6aab14c2ce28e402cc16a9422f26bb3fd00c5e6102e134eaea4bd2a07bb913695560de332f99a9f47848623b341cec4359d8cf8c97c1aaf8fe7c29cf5b8638a751269adafcdd666f41a35cc5b4e52a4f7c8f9f3c518d02ad05a16efaa5eadf3326a5c1e7d6c4f69c689de4e26a168b4ce45dcb2b196bf4b257f3a13e483d8267c98c6a21a0c636fe0fbad54fe2d6859798916251b616baa8554af4fee94f4409319019e4202f4e49955012249e233383f84922183d2c91242b799952721154dcb1c5236efbf82af1b1422caece77386429d5cc6744170e835f84394060dd27b8b9bd5bd43168e8dc1c5b88dfd47c26be46f13a5baea1ba37db04f108428da2425e382520f404e2f4aa5ee84fd44253bcb99c5689ffa31012e3b7c2c6ba98228dbada4862c5b5b29c8d8f94c1595666695a18436b6338cc1a747f7f99f8813b4119549a4bce86a0963bd6ad38e', 'salt:uyuni', '[{"name":null,"fun":"late.job","place":{"part":"STEPS","number":1,"kind":"JOB","run_on":null,"run_on_limit":0,"condition":false}}]', false, NULL, NULL, false, false, NULL, NULL, NULL);
INSERT INTO public.batch VALUES ('20261226125602913000', 'api', NULL, 'default', 'nightly', 'late.job', 1, '"*"', 'glob', '{}', '\x47961058fc3b15308f317f2c8fba6487aa9bf4bada38a3f3b75d4505237e76946400cf19f16d073a7c1de8b5300008ac6abcf4481b3f1edb769915b95114b3f2b88662a4dfd87366875a99526e8595c771edac995c3a3ad482c445aa23e803a604c236a64a6c2c17184b203a60b2d7a53b8a6d68a2c8c13eea7848cb3072e4afcce59bb6f9a32091e4f800c1d5d9404062a45cb7b81a1f7f9bb48741ec96ea4a3ad5', NULL, 'portal', '2026-12-26 12:56:02.913554+00', NULL, 'scheduled', 'not_before', 'It starts at 2999-01-01T00:00:00Z.', NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, '{"ping_jid":null,"answered":0,"notes":0,"slices":{"count":0,"open":0,"jids":{},"restart_checked":false},"controls":{"stop":null,"kill":false,"pause":null,"further_holds":null,"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null,"not_after":null},"hold_changes":0},"stage":{"number":1,"of":1,"started":0},"budget":{"forgiven":0,"left":null},"turn":null,"expected_end":null,"openings":{"pinged_at":null,"closed":false,"next":"2026-12-26T21:00:00Z"},"gates":null,"approval":null}', false, '\x47961058fbcfb7c141cdc2b4fe656e53af1ac4afcab83fc7030db773cd312172d011118182e6bfd98230ae3f006c29f12ef065188d0a64760a0c1d0e19412de466f534a7a1c3607e5de0cbbcf6c8a6839b1a6d9adfea5bc84ada3bcd1a8f9c3b4124b98b74fbcb03c22f1ae543aacd0d12b07b261b1e0ab5a2bd558432751cbde16e6588c52c24f3b0a5e63a4e831057330c2538e33f70dd23b4f3515bdcd837ea693145f8acc7fc081dd45b2f418a41405c9c2d1f1bea46573e880a91d2fe766430e9d06940e4a47f21e15fb1d4db4dffb7beb76cfdd5052ef4de4c3894a99fa43349adb95e11f30a8b12239542254912a25c9c7fdd40425c26685333d957b1bb182abf1dcb4dcffa03d5c451ca824b2d4db2d7f217f25519df28a56b8442ee73298834d59fb74584f4af4c73a430cd70c077cb0ce6e47a639ee02090f33a3e27a674c5dfd55c85892fbaf089dc1b3aee9f1f666f58b770ab1f5989208e9fcf6f44a55dee0c8b24fe681ef6229f985c2a3e88728878e70fe165e9ec3f7bc726923533a425a48cf2dc347da258aaa612260ccde0a9acc246a16e5c095cc24417ec25d5ab6be3add090f9f098d846e3aa8d8b220ddd5b17bf3c9c55f6416fd3c484de5198d1365557febd2e714cbfee89363ab552360dc3b776ff267702b868940dbcf2416c473259d23705f3f48b56942ffe56796fbb26c35b8bc8c24892975eb971f8c0816a2ee3888b72c0687f6c812d43983fd2e2f116a8c0b6d13a983f50171c745fdc3a0489a59be989779e700507a8ec28c9fba8f5e877fa786ecd5af62b13ea6f6daaa3e31c17db76387d75fa78a236b78c5b48c68b256cf69c68380c82266e97c27a8026c8a30d199cc792938a2048193fc35db9f7b07c56d8a8711a71b874d9eee8dda79e030ede710d0066415146aed59abb9529ad082b295e7c82b11c89f8f013bc4d3c80ab0d80beb3160e66c728bebf7b3946936c992e4392379b6121543a58919c0b79d51cd65585d846bf9bbc4ed85a5873ae0b3def02befe24a16e8b39bfbde61337a7f9377859a1e564de01645df01e02b71ac7ced431e081236041e99874ea523abfb73774012d1d5b9f0d794526feb8db6287b3b2070f8b9c403c5d3d8a6e33162297a97d01cb1830ce624cbffdaf224b531e801204bad2d14e48769b0cccae6527b631df4ba4ae693476424b9e1528a8d96620f952113b23518bbfef3a3b318ed75bb17daa520b3643f01dd84c9399a4d1084bae1dabf244f19a62df8f8e166a6c564de6c0a599c6da582e8a1eac3a96e6908662de24a63351f8907604a3627223303652ca3d453ef17b0cd1f28d722f8ca5579a4ad7e9022534f71c5dcdb2f5c34f9a1f0d2186ff1f871eee2af7badf637ee6566b6ef7c5defac163df8b4b494ef032cdf4c3360f', 'token:portal', '[{"name":null,"fun":"late.job","place":{"part":"STEPS","number":1,"kind":"JOB","run_on":null,"run_on_limit":0,"condition":false}}]', false, NULL, NULL, false, false, 'nights', NULL, NULL);
INSERT INTO public.calendar VALUES ('nights', '{"zone":"Europe/Berlin","allow":[{"from":"22:00","to":"04:00"}]}', 0, 'portal', '2026-12-26 12:56:02.670206+00');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (1, '20261226125601496000', 'default', '{"jid":"20261226125601496000","state":"pinging","reason":null,"reason_code":null,"window":null,"counts":{"targeted":0,"pinging":0,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (2, '20261226125601496000', 'default', '{"jid":"20261226125601496000","state":"running","reason":null,"reason_code":null,"window":2,"counts":{"targeted":4,"pinging":0,"queued":2,"running":2,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null},{"id":"m2","state":"running","reason":null,"reason_code":null},{"id":"m3","state":"queued","reason":null,"reason_code":null},{"id":"m4","state":"queued","reason":null,"reason_code":null}],"history":[{"at":"2026-12-26T12:56:01.866499Z","by":null,"kind":"started","text":"4 of 4 minions answered the ping.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (3, '20261226125601496000', 'default', '{"jid":"20261226125601496000","state":"running","reason":null,"reason_code":null,"window":2,"counts":{"targeted":4,"pinging":0,"queued":0,"running":2,"succeeded":2,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"succeeded","reason":null,"reason_code":null},{"id":"m2","state":"succeeded","reason":null,"reason_code":null},{"id":"m3","state":"running","reason":null,"reason_code":null},{"id":"m4","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (4, '20261226125601496000', 'default', '{"jid":"20261226125601496000","state":"running","reason":null,"reason_code":null,"window":2,"counts":{"targeted":4,"pinging":0,"queued":0,"running":1,"succeeded":3,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m3","state":"succeeded","reason":null,"reason_code":null},{"id":"m4","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (5, '20261226125601496000', 'default', '{"jid":"20261226125601496000","state":"failed","reason":"1 failed and 0 timed out, of 4 targeted.","reason_code":"minions_failed","window":2,"counts":{"targeted":4,"pinging":0,"queued":0,"running":0,"succeeded":3,"failed":1,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m4","state":"failed","reason":"The job returned retcode 1.","reason_code":"job_failed"}],"history":[{"at":"2026-12-26T12:56:01.960651Z","by":null,"kind":"finished","text":"Ended failed. 1 failed and 0 timed out, of 4 targeted.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (6, '20261226125602019000', 'default', '{"jid":"20261226125602019000","state":"pinging","reason":null,"reason_code":null,"window":null,"counts":{"targeted":0,"pinging":0,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (7, '20261226125602019000', 'default', '{"jid":"20261226125602019000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":1,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null},{"id":"m2","state":"queued","reason":null,"reason_code":null},{"id":"m3","state":"queued","reason":null,"reason_code":null},{"id":"m4","state":"queued","reason":null,"reason_code":null}],"history":[{"at":"2026-12-26T12:56:02.099417Z","by":null,"kind":"started","text":"4 of 4 minions answered the ping.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (8, '20261226125602019000', 'default', '{"jid":"20261226125602019000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":1,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (9, '20261226125602019000', 'default', '{"jid":"20261226125602019000","state":"paused","reason":"Stage 1 of 2 has ended. Resume to approve the next.","reason_code":"awaiting_approval","window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":0,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"succeeded","reason":null,"reason_code":null}],"history":[{"at":"2026-12-26T12:56:02.146115Z","by":null,"kind":"awaiting_approval","text":"Stage 1 of 2 has ended. Resume to approve the next.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (10, '20261226125602019000', 'default', '{"jid":"20261226125602019000","state":"paused","reason":"Stage 1 of 2 has ended. Resume to approve the next.","reason_code":"awaiting_approval","window":2,"counts":{"targeted":4,"pinging":0,"queued":3,"running":0,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[{"at":"2026-12-26T12:56:02.255295Z","by":"portal","kind":"changed","text":"Changed batch to 50%, batch_wait to 0.1, max_failures to 1.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (11, '20261226125602298000', 'default', '{"jid":"20261226125602298000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":1,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null},{"id":"m2","state":"queued","reason":null,"reason_code":null},{"id":"m3","state":"queued","reason":null,"reason_code":null},{"id":"m4","state":"queued","reason":null,"reason_code":null}],"history":[{"at":"2026-12-26T12:56:02.336923Z","by":null,"kind":"started","text":"4 of 4 minions answered the ping.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (12, '20261226125602298000', 'default', '{"jid":"20261226125602298000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":2,"running":1,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"succeeded","reason":null,"reason_code":null},{"id":"m2","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (13, '20261226125602298000', 'default', '{"jid":"20261226125602298000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":2,"running":1,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (14, '20261226125602408000', 'default', '{"jid":"20261226125602408000","state":"scheduled","reason":"It starts at 2999-01-01T00:00:00Z.","reason_code":"not_before","window":null,"counts":{"targeted":0,"pinging":0,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (15, '20261226125602761000', 'default', '{"jid":"20261226125602761000","state":"paused","reason":"It targets 1 minion. It waits for a second person''s approval.","reason_code":"awaiting_approval","window":null,"counts":{"targeted":1,"pinging":0,"queued":1,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"queued","reason":null,"reason_code":null}],"history":[{"at":"2026-12-26T12:56:02.825855Z","by":null,"kind":"awaiting_approval","text":"It targets 1 minion. It waits for a second person''s approval.","comment":null}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (16, '20261226125602019000', 'default', '{"jid":"20261226125602019000","state":"paused","reason":"Stage 1 of 2 has ended. Resume to approve the next. Waiting for a replica to take over this master.","reason_code":"awaiting_approval","window":2,"counts":{"targeted":4,"pinging":0,"queued":3,"running":0,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (17, '20261226125602761000', 'default', '{"jid":"20261226125602761000","state":"paused","reason":"It targets 1 minion. It waits for a second person''s approval. Waiting for a replica to take over this master.","reason_code":"awaiting_approval","window":null,"counts":{"targeted":1,"pinging":0,"queued":1,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (18, '20261226125602298000', 'default', '{"jid":"20261226125602298000","state":"running","reason":"Waiting for a replica to take over this master.","reason_code":"stream_down","window":1,"counts":{"targeted":4,"pinging":0,"queued":2,"running":1,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (19, '20261226125602913000', 'default', '{"jid":"20261226125602913000","state":"scheduled","reason":"It starts at 2999-01-01T00:00:00Z.","reason_code":"not_before","window":null,"counts":{"targeted":0,"pinging":0,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.flyway_schema_history VALUES (1, '1', 'batches', 'SQL', 'V1__batches.sql', -337396476, 'postgres', '2026-12-26 12:55:56.456321', 28, true);
INSERT INTO public.flyway_schema_history VALUES (2, '2', 'resolved request', 'SQL', 'V2__resolved_request.sql', 188386339, 'postgres', '2026-12-26 12:55:56.528878', 2, true);
INSERT INTO public.flyway_schema_history VALUES (3, '3', 'submitter', 'SQL', 'V3__submitter.sql', -1007743491, 'postgres', '2026-12-26 12:55:56.54034', 3, true);
INSERT INTO public.flyway_schema_history VALUES (4, '4', 'what ran', 'SQL', 'V4__what_ran.sql', -1122288352, 'postgres', '2026-12-26 12:55:56.548687', 5, true);
INSERT INTO public.flyway_schema_history VALUES (5, '5', 'patch night', 'SQL', 'V5__patch_night.sql', 762045917, 'postgres', '2026-12-26 12:55:56.561026', 5, true);
INSERT INTO public.flyway_schema_history VALUES (6, '6', 'calendars', 'SQL', 'V6__calendars.sql', 1657430519, 'postgres', '2026-12-26 12:55:56.571458', 4, true);
INSERT INTO public.flyway_schema_history VALUES (7, '7', 'templates and schedules', 'SQL', 'V7__templates_and_schedules.sql', -909172323, 'postgres', '2026-12-26 12:55:56.580816', 8, true);
INSERT INTO public.flyway_schema_history VALUES (8, '8', 'engine cursor', 'SQL', 'V8__engine_cursor.sql', -1334345064, 'postgres', '2026-12-26 12:55:56.594232', 3, true);
INSERT INTO public.history VALUES ('20261226125601496000', 1, '2026-12-26 12:56:01.866499+00', NULL, 'started', '4 of 4 minions answered the ping.', NULL);
INSERT INTO public.history VALUES ('20261226125601496000', 2, '2026-12-26 12:56:01.960651+00', NULL, 'finished', 'Ended failed. 1 failed and 0 timed out, of 4 targeted.', NULL);
INSERT INTO public.history VALUES ('20261226125602019000', 1, '2026-12-26 12:56:02.099417+00', NULL, 'started', '4 of 4 minions answered the ping.', NULL);
INSERT INTO public.history VALUES ('20261226125602019000', 2, '2026-12-26 12:56:02.146115+00', NULL, 'awaiting_approval', 'Stage 1 of 2 has ended. Resume to approve the next.', NULL);
INSERT INTO public.history VALUES ('20261226125602019000', 3, '2026-12-26 12:56:02.255295+00', 'portal', 'changed', 'Changed batch to 50%, batch_wait to 0.1, max_failures to 1.', NULL);
INSERT INTO public.history VALUES ('20261226125602298000', 1, '2026-12-26 12:56:02.336923+00', NULL, 'started', '4 of 4 minions answered the ping.', NULL);
INSERT INTO public.history VALUES ('20261226125602761000', 1, '2026-12-26 12:56:02.825855+00', NULL, 'awaiting_approval', 'It targets 1 minion. It waits for a second person''s approval.', NULL);
INSERT INTO public.home VALUES (true, '7723595670531629362/16394', '{""}');
INSERT INTO public.lease VALUES ('default', NULL, 1, '2026-12-26 12:56:10.054982+00', '2026-12-26 12:55:51.892941+00', NULL, 'websocket');
INSERT INTO public.minion VALUES ('20261226125601496000', 'm1', 'succeeded', NULL, NULL, NULL, 0, false, '2026-12-26 12:56:01.866499+00', '2026-12-26 12:56:01.903263+00', NULL, 'none', 1, 1, '20261226125601496000', 1, '2026-12-26 12:56:01.866499+00', false, NULL, DEFAULT, NULL, false);
INSERT INTO public.minion VALUES ('20261226125601496000', 'm2', 'succeeded', NULL, NULL, NULL, 0, false, '2026-12-26 12:56:01.866499+00', '2026-12-26 12:56:01.904206+00', NULL, 'none', 1, 1, '20261226125601496000', 1, '2026-12-26 12:56:01.866499+00', false, NULL, DEFAULT, NULL, false);
INSERT INTO public.minion VALUES ('20261226125601496000', 'm3', 'succeeded', NULL, NULL, NULL, 0, false, '2026-12-26 12:56:01.904672+00', '2026-12-26 12:56:01.927608+00', NULL, 'none', 1, 1, '20261226125601496000', 2, '2026-12-26 12:56:01.924232+00', false, NULL, DEFAULT, NULL, false);
INSERT INTO public.minion VALUES ('20261226125601496000', 'm4', 'failed', 'job_failed', 'The job returned retcode 1.', NULL, 1, false, '2026-12-26 12:56:01.904672+00', '2026-12-26 12:56:01.960366+00', NULL, 'none', 1, 2, '20261226125601928000', 3, '2026-12-26 12:56:01.928413+00', false, NULL, DEFAULT, NULL, false);
INSERT INTO public.minion VALUES ('20261226125602019000', 'm2', 'queued', NULL, NULL, 'r1', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, DEFAULT, NULL, false);
INSERT INTO public.minion VALUES ('20261226125602019000', 'm3', 'queued', NULL, NULL, 'r1', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, DEFAULT, NULL, false);
INSERT INTO public.minion VALUES ('20261226125602019000', 'm4', 'queued', NULL, NULL, 'r2', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, DEFAULT, NULL, false);
INSERT INTO public.minion VALUES ('20261226125602019000', 'm1', 'succeeded', NULL, NULL, 'r1', 0, false, '2026-12-26 12:56:02.099417+00', '2026-12-26 12:56:02.145994+00', NULL, 'none', 2, 1, '20261226125602125000', 2, '2026-12-26 12:56:02.145403+00', false, NULL, DEFAULT, NULL, false);
INSERT INTO public.minion VALUES ('20261226125602298000', 'm3', 'queued', NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, DEFAULT, NULL, false);
INSERT INTO public.minion VALUES ('20261226125602298000', 'm4', 'queued', NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, DEFAULT, NULL, false);
INSERT INTO public.minion VALUES ('20261226125602298000', 'm1', 'succeeded', NULL, NULL, NULL, 0, false, '2026-12-26 12:56:02.336923+00', '2026-12-26 12:56:02.355396+00', NULL, 'none', 1, 1, '20261226125602298000', 1, '2026-12-26 12:56:02.336923+00', false, NULL, DEFAULT, NULL, false);
INSERT INTO public.minion VALUES ('20261226125602298000', 'm2', 'running', NULL, NULL, NULL, NULL, false, '2026-12-26 12:56:02.35714+00', NULL, NULL, 'sent', 1, 1, '20261226125602298000', 2, '2026-12-26 12:56:02.35714+00', false, NULL, DEFAULT, NULL, false);
INSERT INTO public.minion VALUES ('20261226125602761000', 'm1', 'queued', NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, DEFAULT, NULL, false);
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (1, '20261226125601496000', 'start', 'default', NULL, '2026-12-26 12:56:01.874784+00');
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (2, '20261226125601496000', 'done', 'default', NULL, '2026-12-26 12:56:01.96838+00');
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (3, '20261226125602019000', 'start', 'default', NULL, '2026-12-26 12:56:02.103073+00');
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (4, '20261226125602298000', 'start', 'default', NULL, '2026-12-26 12:56:02.341029+00');
INSERT INTO public.replica VALUES ('da9da112-55e3-4bb6-8b31-132f98c78ba7', 0, 'default', '2026-12-26 12:56:02.967211+00');
INSERT INTO public.schedule VALUES ('monthly', 0, 'patch', '\x479610581cc1d112bae7af2b9ac6efbeb440d23344f8a80662744421a6dac3d1312a18a3a074570c266bff6605bc299f955eb45c0af72c01c1d0b53664323d3995e7fedcff0b9a719d957631eb8a90e7b2fa4f71ee15fcf4c773c8b494a0ddaf142e851373a608de3c4520434f0c4fe47b7786e39d2238e03d1636af705050', NULL, NULL, 'token:portal', 'portal', '2026-12-26 12:56:02.718684+00');
INSERT INTO public.template VALUES ('patch', 1, true, '\x479610584307e82e7ee7e7c4408382d6568e73b9a4d4e1951088fce45fac2f96ed1fe723b44d9bb70b2a5a070804726eb03c31e6caf5c45e58349012457645d11078aa04e659381b4f4ec5671a6cc978f6f4f8e468fadf96b734087bd5be467fa9d3e6e9b3cced777fff853ffc0a8554c792a2294345da7fd0abc024a480886f93c1b1635c4ee078667872db365d9a526ce9b8c6424899323ee6347fdc63939b68882a5c122be7d75384febe86659afe399ab10ddc147b59fef66a1f65ac76cf05408745a433ab0b1299df43e894358098cf27e04a47ed34cfbfb825005cd9f3dd82fe847ba9f33c10a80025d6649af114f3415daebbb7b5e6251b118e8ab0b1b967a03c965d407cec54c087978a44d3be9703100863515eb0bdcba4a1b16a177912338e7e418fb9d0b78fa65c6355c684f86ae207888e52ed4d8eb7a186ced130f61e0fe094de9357253c031f8887a462e0a95efd1dc71a2589aec3b9a4d62bd401484fdb176c28c934de', '[]', 'portal', '2026-12-26 12:56:02.704849+00');
SELECT pg_catalog.setval('public.command_id_seq', 1, true);
SELECT pg_catalog.setval('public.event_id_seq', 19, true);
SELECT pg_catalog.setval('public.outbox_id_seq', 4, true);
SELECT pg_catalog.setval('public.replica_number', 0, true);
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
ALTER TABLE ONLY public.firing_webhook
    ADD CONSTRAINT firing_webhook_pkey PRIMARY KEY (receiver, schedule, fired_for);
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
ALTER TABLE ONLY public.master_freeze
    ADD CONSTRAINT master_freeze_pkey PRIMARY KEY (master);
ALTER TABLE ONLY public.minion
    ADD CONSTRAINT minion_pkey PRIMARY KEY (batch, id);
ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (batch, kind);
ALTER TABLE ONLY public.replica
    ADD CONSTRAINT replica_number_key UNIQUE (number);
ALTER TABLE ONLY public.replica
    ADD CONSTRAINT replica_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.stream_cursor
    ADD CONSTRAINT stream_cursor_pkey PRIMARY KEY (master);
ALTER TABLE ONLY public.template
    ADD CONSTRAINT template_pkey PRIMARY KEY (name, version);
ALTER TABLE ONLY public.webhook
    ADD CONSTRAINT webhook_pkey PRIMARY KEY (batch, receiver, number);
CREATE INDEX attempt_awaiting_late_return ON public.attempt USING btree (jid, minion) WHERE (returned IS NULL);
CREATE INDEX batch_by_fun ON public.batch USING btree ("left"(fun, 100), jid);
CREATE UNIQUE INDEX batch_by_idempotency_key ON public.batch USING btree (idempotency_key, COALESCE(submitter, ('name:'::text || created_by))) WHERE (idempotency_key IS NOT NULL);
CREATE INDEX batch_by_name ON public.batch USING btree ("left"(name, 100), jid) WHERE (name IS NOT NULL);
CREATE INDEX batch_by_original ON public.batch USING btree (retry_of) WHERE (retry_of IS NOT NULL);
CREATE INDEX batch_by_rolled_back ON public.batch USING btree (rollback_of) WHERE (rollback_of IS NOT NULL);
CREATE INDEX batch_expired ON public.batch USING btree (jid) WHERE expired;
CREATE INDEX batch_rollback_due ON public.batch USING btree (jid) WHERE rollback_due;
CREATE INDEX batch_unfinished ON public.batch USING btree (master, jid) WHERE (finished_at IS NULL);
CREATE INDEX event_by_master ON public.event USING btree (master, id);
CREATE INDEX flyway_schema_history_s_idx ON public.flyway_schema_history USING btree (success);
CREATE INDEX minion_by_id ON public.minion USING btree (id, batch);
CREATE INDEX minion_troubled ON public.minion USING btree (batch, id) WHERE troubled;
CREATE INDEX outbox_unsent ON public.outbox USING btree (master, id) WHERE (data IS NOT NULL);
CREATE UNIQUE INDEX template_latest ON public.template USING btree (name) WHERE latest;
CREATE INDEX webhook_due ON public.webhook USING btree (receiver, due_at) WHERE (due_at IS NOT NULL);
ALTER TABLE ONLY public.attempt
    ADD CONSTRAINT attempt_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.command
    ADD CONSTRAINT command_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.event
    ADD CONSTRAINT event_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.firing
    ADD CONSTRAINT firing_schedule_fkey FOREIGN KEY (schedule) REFERENCES public.schedule(name) ON DELETE CASCADE;
ALTER TABLE ONLY public.firing_webhook
    ADD CONSTRAINT firing_webhook_schedule_fired_for_fkey FOREIGN KEY (schedule, fired_for) REFERENCES public.firing(schedule, due_at) ON DELETE CASCADE;
ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.minion
    ADD CONSTRAINT minion_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.webhook
    ADD CONSTRAINT webhook_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
