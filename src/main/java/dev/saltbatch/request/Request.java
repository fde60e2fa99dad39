package dev.saltbatch.request;

import java.util.Map;

/** What a rollout is asked to do: one batch, or one for each phase and master. */
public sealed interface Request permits BatchRequest, PhasedRequest {
    /** As it was sent. */
    Fields sent();

    /** The request of the batch that it begins with. Throws {@link BadRequest}. */
    BatchRequest first();

    /** The same with that top-level field. Throws {@link BadRequest}. */
    Request with(String field, Object value);

    /** Throws {@link BadRequest}. */
    static Request read(Map<?, ?> json) {
        return PhasedRequest.isOne(json) ? PhasedRequest.read(json) : BatchRequest.read(json);
    }

    /** One that has been accepted, or that is made from such a one. */
    static Request readAccepted(Map<?, ?> json) {
        return PhasedRequest.isOne(json) ? PhasedRequest.readAccepted(json) : BatchRequest.readAccepted(json);
    }
}
