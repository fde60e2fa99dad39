package dev.saltbatch.api;

import dev.saltbatch.batch.spec.read.BadRequest;
import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.logging.Redacted;
import dev.saltbatch.service.RequestRefused;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.reactive.result.method.annotation.ResponseEntityExceptionHandler;

/** Answers every error as an RFC 9457 problem. */
@RestControllerAdvice
class Problems extends ResponseEntityExceptionHandler {
    private static final Logger log = LoggerFactory.getLogger(Problems.class);

    @ExceptionHandler
    ProblemDetail badRequest(BadRequest error) {
        var problem = ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, error.getMessage());
        problem.setProperty("field", error.field());
        return problem;
    }

    @ExceptionHandler
    ResponseEntity<ProblemDetail> refused(RequestRefused refusal) {
        var answer = ResponseEntity.status(refusal.kind().status());
        if (refusal.kind() == RequestRefused.Kind.TOO_MANY) {
            answer.header(HttpHeaders.RETRY_AFTER, "30");
        }
        return answer.body(ProblemDetail.forStatusAndDetail(refusal.kind().status(), refusal.getMessage()));
    }

    @ExceptionHandler(StoreUnavailable.class)
    ResponseEntity<ProblemDetail> databaseAway() {
        return ResponseEntity.status(HttpStatus.SERVICE_UNAVAILABLE)
                .header(HttpHeaders.RETRY_AFTER, "5")
                .body(
                        ProblemDetail.forStatusAndDetail(
                                HttpStatus.SERVICE_UNAVAILABLE,
                                "The database does not answer. Try again; submit with an Idempotency-Key, so that a repeat is safe."));
    }

    @ExceptionHandler
    ProblemDetail unexpected(RuntimeException error) {
        log.error("A request failed.", Redacted.of(error));
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.INTERNAL_SERVER_ERROR, "Something went wrong; see the service's log.");
    }
}
