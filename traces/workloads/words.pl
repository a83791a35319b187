# Prints a file's twenty commonest words.
use strict;
use warnings;

my %counts;
while (my $line = <>) {
    $counts{lc $1}++ while $line =~ /(\w+)/g;
}
my @words = sort { $counts{$b} <=> $counts{$a} or $a cmp $b } keys %counts;
print "$counts{$_} $_\n" for @words[0 .. 19];
