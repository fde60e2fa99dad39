package dev.saltbatch.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.request.Request;
import dev.saltbatch.request.StandInRequest;
import dev.saltbatch.request.Submission;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.returns.ReturnKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Reads a batch whole, with what is encrypted. Every method blocks. */
@Component
public class StoredBatches {
    private static final int PAGE = 10_000;

    private final BatchRepository batches;
    private final MinionRepository minions;
    private final BatchCipher cipher;

    StoredBatches(BatchRepository batches, MinionRepository minions, BatchCipher cipher) {
        this.batches = batches;
        this.minions = minions;
        this.cipher = cipher;
    }

    public Optional<BatchView> find(Jid batch) {
        return batches.findSummary(batch.value()).map(BatchSummary::toView);
    }

    /** Those that are still stored, in no order. */
    public List<BatchView> findAll(Collection<Jid> jids) {
        return batches.findSummaries(jids.stream().map(Jid::value).toArray(String[]::new)).stream()
                .map(BatchSummary::toView)
                .toList();
    }

    public StoredBatch load(Jid batch) {
        BatchView view = find(batch).orElseThrow();
        return stored(
                view, spec(batch), allMinions(view), view.origin().isGateway() ? credentials(batch) : null, false);
    }

    /** A preview is in no rollout. Each phase counts as a rollout of its own here, since no other phase mends its failures. */
    private StoredBatch stored(
            BatchView view,
            BatchSpec spec,
            List<MinionRecord> minions,
            @Nullable Credentials credentials,
            boolean requestLost) {
        Jid rollout = view.rollout() != null && view.phaseNumber() != null
                ? new Jid(batches.findFirstOfPhase(view.rollout().value(), view.phaseNumber()))
                : requireNonNullElse(view.rollout(), view.jid());
        return new StoredBatch(
                view.jid(),
                rollout,
                view.kind(),
                view.origin(),
                view.createdBy(),
                spec,
                view.status(),
                minions,
                credentials,
                requestLost);
    }

    public StoredBatch loadWithoutRequest(Jid batch, MasterProfile master) {
        BatchView view = find(batch).orElseThrow();
        return standIn(view, master, allMinions(view));
    }

    /** A batch that has ended, with only those minions. A late return can be judged even if the key has been lost. */
    public StoredBatch loadFinished(Jid batch, MasterProfile master, Collection<MinionId> names) {
        BatchView view = find(batch).orElseThrow();
        List<MinionRecord> some = names.stream()
                .flatMap(name -> minions.find(batch, name).stream())
                .toList();
        try {
            return stored(view, spec(batch), some, null, false);
        } catch (SetupException unreadable) {
            return standIn(view, master, some);
        }
    }

    private StoredBatch standIn(BatchView view, MasterProfile master, List<MinionRecord> minions) {
        BatchSpec spec = StandInRequest.of(
                view.steps(), StoredJson.readObject(view.metadataJson()), view.status(), minions, master);
        return stored(view, spec, minions, null, true);
    }

    private List<MinionRecord> allMinions(BatchView batch) {
        var all = new ArrayList<MinionRecord>();
        while (all.size() < batch.status().counts().targeted()) {
            String after = all.isEmpty() ? "" : all.get(all.size() - 1).id().value();
            List<MinionEntity> page = minions.findWholeRows(batch.jid().value(), after, PAGE);
            if (page.isEmpty()) {
                throw new IllegalStateException("Minion rows are missing.");
            }
            page.forEach(row -> all.add(row.toRecord()));
        }
        return all;
    }

    public BatchSpec spec(Jid batch) {
        return decrypt(batch, batches::findSpec)
                .map(json -> StoredJson.read(json, BatchSpec.class))
                .orElseThrow(
                        () -> new SetupException(
                                "An earlier release stored it, and it could not be migrated. If its key is missing, add that to saltbatch.other-encryption-keys."));
    }

    /** Whether the batch's request is this one, as far as JSON can tell them apart. */
    public boolean wasSentAs(Jid batch, Request request) {
        return isSame(request(batch), request);
    }

    public static boolean isSame(Map<String, ?> stored, Request request) {
        return stored.equals(
                StoredJson.readObject(StoredJson.write(request.sent().json())));
    }

    /** The request as it was sent, arguments included. */
    public Map<String, ?> request(Jid batch) {
        return StoredJson.readObject(decrypt(batch, batches::findRequest).orElseThrow());
    }

    /** The same as a person typed it, before Saltbatch narrowed it to the minions of a preview or a dry run. */
    public Map<String, ?> typedRequest(Jid batch) {
        var request = new LinkedHashMap<String, Object>(request(batch));
        batches.findTyped(batch.value()).ifPresent(json -> {
            request.keySet().removeAll(Submission.NARROWED);
            request.putAll(StoredJson.readObject(json));
        });
        return request;
    }

    public @Nullable Credentials credentials(Jid batch) {
        return decrypt(batch, batches::findCredentials)
                .map(json -> StoredJson.read(json, Credentials.class))
                .orElse(null);
    }

    public byte[] encrypt(Jid batch, Object secret) {
        return cipher.seal(batch.value(), StoredJson.write(secret).getBytes(UTF_8));
    }

    public byte[] newReturnKey(Jid batch) {
        return ReturnKey.create(cipher, batch.value());
    }

    private Optional<String> decrypt(Jid batch, Function<String, List<byte[]>> column) {
        return column.apply(batch.value()).stream()
                .findFirst()
                .map(bytes -> new String(cipher.open(batch.value(), bytes), UTF_8));
    }
}
