package dev.saltbatch.api;

import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.RequestBodies;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.Value;
import dev.saltbatch.salt.format.JsonValues;
import dev.saltbatch.salt.format.ParseLimit;
import dev.saltbatch.salt.format.TooMuch;
import java.util.Map;
import java.util.function.Function;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.server.reactive.ServerHttpRequest;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;

/** A route's body, which has the fields of {@code type}. It is read when it is used, and counts against the limits until that work ends. */
record JsonBody<B>(Class<B> type, ServerHttpRequest request, RequestBodies bodies) {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    <T> Mono<T> use(Function<B, Mono<T>> work) {
        return useAsSent(json -> work.apply(RequestReader.read(json, type)));
    }

    /** One JSON object, whatever content type it claims: {@code curl -d} claims a form. An empty body is an empty object. */
    <T> Mono<T> useAsSent(Function<Map<String, ?>, Mono<T>> work) {
        Flux<byte[]> chunks = request.getBody().map(buffer -> {
            byte[] bytes = new byte[buffer.readableByteCount()];
            DataBufferUtils.release(buffer.read(bytes));
            return bytes;
        });
        return bodies.use(
                request.getHeaders().getContentLength(),
                chunks,
                (bytes, limit) -> work.apply(bytes.length == 0 ? Map.of() : parse(bytes, limit)));
    }

    /** The parser's own messages quote the text, which may be secret, so errors give only the place. */
    static Map<String, ?> parse(byte[] bytes, ParseLimit limit) {
        Object value;
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), bytes)) {
            value = JsonValues.read(parser, limit, false);
        } catch (TooMuch e) {
            throw new BadRequest("body", String.valueOf(e.getMessage()));
        } catch (StreamConstraintsException | NumberFormatException e) {
            throw new BadRequest("body", "a number or a key in it is too long. Send it as a text value.");
        } catch (JsonValues.RepeatedKey e) {
            throw new BadRequest(
                    "body", BadRequest.show(e.key) + " is given a second time" + place(e) + ". Give it once.");
        } catch (JacksonException e) {
            throw new BadRequest("body", "it is not valid JSON" + place(e) + ". Send one JSON object, in UTF-8.");
        }
        if (!(value instanceof Map)) {
            throw new BadRequest(
                    "body",
                    "it is not a JSON object. Send one such as {\"tgt\": \"*\", \"fun\": \"test.ping\", \"batch\": 2}.");
        }
        return new Value("body", value).object();
    }

    private static String place(JacksonException error) {
        TokenStreamLocation at = error.getLocation();
        return at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
    }
}
