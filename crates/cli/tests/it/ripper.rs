use crate::sandbox::Sandbox;

#[test]
fn rules_are_printed_stored_and_applied() {
    let train = format!("word,length,class\n{}", "s,1,cut\nso,2,whole\nwe,2,whole\n".repeat(20));
    let sandbox = Sandbox::with(&[("train.csv", &train), ("test.csv", "word,length,class\nwent,4,whole\ns,1,cut\n")]);
    let out = sandbox.run("learn ripper --train train.csv -o rules.json").succeeds().out;
    assert_eq!(out, "if word = \"s\" then cut (20 right, 0 wrong)\notherwise whole (40 right, 0 wrong)\n");
    sandbox.run("learn ripper --model rules.json --test test.csv --predictions out.txt").succeeds();
    assert_eq!(sandbox.read("out.txt"), "whole\ncut\n");
    sandbox.run("learn ripper --train train.csv --loss-ratio 0").fails(2, "the loss ratio must be");
}
