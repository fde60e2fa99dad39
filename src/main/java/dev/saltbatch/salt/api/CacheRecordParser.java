package dev.saltbatch.salt.api;

import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Reads a {@code jobs.list_job} reply as it streams in, keeping only the returns that are wanted. */
final class CacheRecordParser {
    private final JsonParser parser;
    private final Set<MinionId> wanted;
    private final Map<MinionId, ReturnReader> returns = new LinkedHashMap<>();
    private @Nullable List<MinionId> target;
    private boolean isRecord;
    private boolean unknown;
    private boolean wouldHoldReturns;
    private @Nullable String function;
    private int size;

    private CacheRecordParser(JsonParser parser, Set<MinionId> wanted) {
        this.parser = parser;
        this.wanted = wanted;
    }

    /** The result is its own witness. Empty if the reply holds no record: while the master rewrites one, the runner answers with an error text. */
    static Optional<CacheResult> parse(JsonParser parser, Set<MinionId> wanted) {
        var record = new CacheRecordParser(parser, wanted);
        parser.nextToken();
        SaltJson.eachField(parser, name -> {
            if (name.equals("return") && parser.currentToken() == JsonToken.START_ARRAY) {
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    SaltJson.eachField(parser, record::field);
                }
            }
        });
        return record.isRecord ? Optional.of(record.result()) : Optional.empty();
    }

    private void field(String name) {
        switch (name) {
            case "Error" -> unknown = true;
            case "Spared" -> wouldHoldReturns = parser.getValueAsBoolean(); // the engine's word for a ping's record
            case "Function" -> function = parser.getValueAsString();
            case "Target" -> target = SaltJson.names(parser);
            case "Result" -> {
                isRecord = parser.currentToken() == JsonToken.START_OBJECT;
                SaltJson.eachField(parser, this::readReturn);
            }
            default -> {}
        }
    }

    private void readReturn(String name) {
        size++;
        if (MinionId.isValid(name) && wanted.contains(new MinionId(name))) {
            var reader = new ReturnReader(parser);
            SaltJson.eachField(parser, reader::field);
            returns.put(new MinionId(name), reader);
        }
    }

    private CacheResult result() {
        var found = new LinkedHashMap<MinionId, JobReturn>();
        returns.forEach((minion, reader) -> {
            JobReturn returned = reader.result(function);
            if (returned != null) {
                found.put(minion, returned);
            }
        });
        var witness = new CacheResult.Witness(size > 0 || wouldHoldReturns, Call.FIND_JOB.equals(function));
        return unknown && found.isEmpty()
                ? new CacheResult.NoRecord()
                : new CacheResult.Found(target == null ? null : new HashSet<>(target), found, size, witness);
    }
}
