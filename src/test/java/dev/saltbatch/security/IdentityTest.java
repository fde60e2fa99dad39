package dev.saltbatch.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdentityTest {
    private static Identity of(String way, String claims) {
        Map<String, Object> token = Json.fields(claims);
        return way.equals("stored")
                ? Identity.parse("oidc:" + token.get("sub"))
                : Identity.parse(
                        Identity.of(Identity.Way.valueOf(way), (String) token.get("sub"), token.get("own"), token)
                                .text());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            API    | sub: 'ada@x', uid: '00u1'              | DASHBOARD | sub: '00u1'                            | SAME
            API    | sub: 'Ada@x'                           | DASHBOARD | sub: '00u1', email: 'ada@x'            | SAME
            API    | sub: 'ada@x', uid: '00u1'              | DASHBOARD | sub: '00u2'                            | OTHER
            API    | sub: '0oa1', cid: '0oa1'               | DASHBOARD | sub: '00u1'                            | OTHER
            API    | sub: 'p1', oid: 'o1'                   | DASHBOARD | sub: 'p2', oid: 'o1'                   | SAME
            API    | sub: 'p1', oid: 'o1'                   | DASHBOARD | sub: 'p2', oid: 'o2'                   | OTHER
            API    | sub: 's1', preferred_username: 'ada'   | DASHBOARD | sub: 's1', preferred_username: 'eve'   | SAME
            API    | sub: 's1', preferred_username: 'ada'   | DASHBOARD | sub: 's2', preferred_username: 'bob'   | OTHER
            API    | sub: 's1', preferred_username: 'ada'   | API       | sub: 's2', preferred_username: 'ada'   | OTHER
            API    | sub: 'p1'                              | DASHBOARD | sub: 'p2', preferred_username: 'ada'   | UNKNOWN
            API    | sub: 'p1', uid: 'ada'                  | DASHBOARD | sub: 'p2', email: 'ada@x'              | UNKNOWN
            API    | sub: 'ada@x'                           | DASHBOARD | sub: 'p2', preferred_username: 'ada'   | UNKNOWN
            API    | sub: 'ada@x'                           | DASHBOARD | sub: 'p2', preferred_username: 'bob@x' | OTHER
            API    | sub: 'p1', own: 7                      | DASHBOARD | sub: 'p2', own: 7                      | SAME
            API    | sub: 'p1', own: 7                      | API       | sub: 'p2', own: 7                      | SAME
            API    | sub: 'p1', own: 7                      | DASHBOARD | sub: 'p2', own: 8                      | OTHER
            API    | sub: 'p1'                              | DASHBOARD | sub: 'p2', own: 8                      | UNKNOWN
            API    | sub: 'p1\\tway=DASHBOARD'              | DASHBOARD | sub: 'p2'                              | UNKNOWN
            stored | sub: '00u1'                            | API       | sub: 'ada@x', uid: '00u1'              | SAME
            stored | sub: 's1'                              | DASHBOARD | sub: 's2'                              | OTHER
            """)
    void twoCallersAreTwoPeopleOnlyIfSomethingShowsIt(
            String way, String claims, String otherWay, String otherClaims, Identity.Match match) {
        Identity one = of(way, claims);
        Identity other = of(otherWay, otherClaims);

        assertThat(List.of(one.match(other), other.match(one))).containsOnly(match);
        assertThat(one.match(Identity.ofToken("ada"))).isEqualTo(Identity.Match.OTHER);
    }
}
