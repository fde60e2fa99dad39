package dev.saltbatch.api;

import dev.saltbatch.batch.spec.read.BadRequest;
import dev.saltbatch.service.RequestLimits;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.json.JsonMapper;

/** Reads a request's body as one JSON object, whatever content type it claims: {@code curl -d} claims a form. */
@Component
class JsonBodies {

    private final RequestLimits limits;
    private final JsonMapper mapper;

    JsonBodies(RequestLimits limits) {
        this.limits = limits;
        this.mapper = JsonMapper.builder(JsonFactory.builder()
                        .streamReadConstraints(StreamReadConstraints.builder()
                                .maxNestingDepth(limits.nesting())
                                .maxStringLength(limits.requestBytes())
                                .build())
                        .build())
                .build();
    }

    /** An empty body reads as an empty object. */
    Mono<Map<String, ?>> read(ServerHttpRequest request) {
        if (request.getHeaders().getContentLength() > limits.requestBytes()) {
            return Mono.error(tooLarge());
        }
        return DataBufferUtils.join(request.getBody(), limits.requestBytes())
                .onErrorMap(DataBufferLimitException.class, e -> tooLarge())
                .map(buffer -> {
                    byte[] bytes = new byte[buffer.readableByteCount()];
                    DataBufferUtils.release(buffer.read(bytes));
                    return bytes;
                })
                .filter(bytes -> bytes.length > 0)
                .publishOn(Schedulers.parallel())
                .<Map<String, ?>>map(this::parse)
                .defaultIfEmpty(Map.of());
    }

    private ResponseStatusException tooLarge() {
        return new ResponseStatusException(
                HttpStatus.CONTENT_TOO_LARGE,
                "The request is larger than " + limits.requestBytes()
                        + " bytes. Send less, or raise saltbatch.limits.request-bytes.");
    }

    /** The parser's own messages quote the text, which may be secret, so errors give only the place. */
    Map<String, ?> parse(byte[] bytes) {
        Object value;
        try (JsonParser parser = mapper.createParser(bytes)) {
            value = JsonValues.readWhole(parser);
        } catch (StreamConstraintsException e) {
            throw new BadRequest(
                    "body",
                    "it is nested deeper than " + limits.nesting() + " levels, or a number or key in"
                            + " it is too long. Simplify it, or raise saltbatch.limits.nesting.");
        } catch (JacksonException e) {
            throw new BadRequest(
                    "body",
                    "it is not valid JSON" + JsonValues.place(e.getLocation()) + ". Send one JSON object, in UTF-8.");
        } catch (NumberFormatException e) {
            throw new BadRequest("body", "a number in it is out of range. Send it as a text.");
        }
        if (!(value instanceof Map<?, ?> object)) {
            throw new BadRequest(
                    "body",
                    "it is not a JSON object. Send one such as {\"tgt\": \"*\", \"fun\": \"test.ping\", \"batch\": 2}.");
        }
        var fields = new LinkedHashMap<String, Object>();
        object.forEach((name, field) -> fields.put(String.valueOf(name), field));
        return fields;
    }
}
