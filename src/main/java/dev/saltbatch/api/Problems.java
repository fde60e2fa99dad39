package dev.saltbatch.api;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.logging.Redacted;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.RequestRefused;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.reactive.resource.NoResourceFoundException;
import org.springframework.web.reactive.result.method.annotation.ResponseEntityExceptionHandler;
import reactor.netty.channel.AbortedException;

/** Answers every error as an RFC 9457 problem, whatever type the route produces or the caller accepts. */
@RestControllerAdvice
class Problems extends ResponseEntityExceptionHandler {
    private static final Logger log = LoggerFactory.getLogger(Problems.class);

    private static ResponseEntity<ProblemDetail> problem(HttpStatus status, @Nullable String detail) {
        var answer = ResponseEntity.status(status).contentType(MediaType.APPLICATION_PROBLEM_JSON);
        if (status == HttpStatus.TOO_MANY_REQUESTS || status == HttpStatus.SERVICE_UNAVAILABLE) {
            answer.header(HttpHeaders.RETRY_AFTER, status == HttpStatus.TOO_MANY_REQUESTS ? "30" : "5");
        }
        return answer.body(ProblemDetail.forStatusAndDetail(status, detail));
    }

    @ExceptionHandler
    ResponseEntity<ProblemDetail> badRequest(BadRequest error) {
        ResponseEntity<ProblemDetail> answer = problem(HttpStatus.BAD_REQUEST, error.getMessage());
        requireNonNull(answer.getBody()).setProperty("field", error.field());
        return answer;
    }

    @ExceptionHandler
    ResponseEntity<ProblemDetail> refused(RequestRefused refusal) {
        return problem(RequestRefused.statusOf(refusal), refusal.getMessage());
    }

    @ExceptionHandler
    ResponseEntity<ProblemDetail> noSuchRoute(NoResourceFoundException unknown) {
        return problem(HttpStatus.NOT_FOUND, "There is no such route. /swagger-ui.html lists those of the API.");
    }

    @ExceptionHandler
    ResponseEntity<ProblemDetail> databaseAway(StoreUnavailable away) {
        return problem(
                HttpStatus.SERVICE_UNAVAILABLE,
                away.getMessage() + " Try again; submit with an Idempotency-Key, so that a repeat is safe.");
    }

    @ExceptionHandler
    ResponseEntity<ProblemDetail> unexpected(RuntimeException error) {
        if (!(error instanceof AbortedException)) { // as when a browser leaves a page that waits for changes
            log.error("A request failed.", Redacted.of(error));
        }
        return problem(HttpStatus.INTERNAL_SERVER_ERROR, "Something went wrong; see the service's log.");
    }
}
