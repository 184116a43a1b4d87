# From one test in Meson's log to a line for each of its cases: "passed", "failed" or "skipped",
# then its name. A test that prints no TAP is one case, and so is a failure that no case owns up to.

def outcome:
  if test("# SKIP") then "skipped" elif startswith("ok") then "passed" else "failed" end;

(.name | sub("^.* / "; "")) as $test
| [.stdout // "" | split("\n")[] | select(test("^(not )?ok [0-9]+"))
    | [outcome, sub("^(not )?ok [0-9]+( -)? ?"; "")]] as $cases
| ({OK: "passed", EXPECTEDFAIL: "passed", SKIP: "skipped"}[.result] // "failed") as $whole
| $cases[], (select($cases == [] or ($whole == "failed" and all($cases[]; .[0] != "failed")))
    | [$whole, .result])
| "\(.[0]) \($variant) \($test): \(.[1])"
