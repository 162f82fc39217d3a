"""Tests of bpe.py."""

import pytest

ENGLISH = "the then there other low lower slow newer new banana".split()
KOREAN = "오늘 오늘은 오후 오후에 회의 회의는 학교 학교에 하늘 하늘은".split()
ODD = ["🙂", "🙂🙃", "  ", "\t", "\n", "É", "e\u0301", "\x00", "A", "aaa"]
WORDS = {"English": ENGLISH, "Korean": KOREAN, "odd": ODD}
LANGUAGES = ["English", "Korean", pytest.param("odd", marks=pytest.mark.edge)]


def draw_ids(rng, length, kinds):
    return [rng.integer(0, kinds - 1) for _ in range(length)]


def draw_text(rng, language, n_words):
    return " ".join(WORDS[language][i] for i in draw_ids(rng, n_words, 10))


def draw_merges(rng, text, n_merges):
    """Merges of random neighbours in text, so that later ones build on earlier ones."""
    ids, merges = list(text.encode()), []
    while len(merges) < n_merges and len(ids) > 1:
        i = rng.integer(0, len(ids) - 2)
        if (ids[i], ids[i + 1]) not in merges:
            merges.append((ids[i], ids[i + 1]))
        ids[i : i + 2] = [256 + merges.index((ids[i], ids[i + 1]))]
    return merges, ids


@pytest.mark.exercise("pair_counts")
class TestPairCounts:
    @pytest.mark.example
    def test_example(self, student):
        """The example in the docstring."""
        assert student.pair_counts([1, 2, 1, 2, 3]) == {(1, 2): 2, (2, 1): 1, (2, 3): 1}

    def test_repeats(self, student, rng, reference):
        """A pair is counted each time that it comes up, and (a, b) is not (b, a)."""
        a, b, c = rng.permutation(300)[:3]
        reference.assert_match(counts=dict(student.pair_counts([a, b, a, b, c, a, b])))

    @pytest.mark.ranges(length=(2, 12), kinds=(2, 5), extremes=[{"length": 500}])
    def test_any_ids(self, student, rng, reference, length, kinds):
        """Every pair of neighbours is counted, from the first to the last."""
        reference.assert_match(counts=dict(student.pair_counts(draw_ids(rng, length, kinds))))

    @pytest.mark.edge
    def test_overlap(self, student, rng, reference):
        """Pairs that overlap all count."""
        reference.assert_match(counts=dict(student.pair_counts([rng.integer(0, 300)] * 4)))

    @pytest.mark.edge
    @pytest.mark.parametrize("length", [0, 1])
    def test_too_short(self, student, rng, reference, length):
        """Fewer than two ids hold no pair."""
        reference.assert_match(counts=dict(student.pair_counts(draw_ids(rng, length, 300))))


@pytest.mark.exercise("merge_pair")
class TestMergePair:
    @pytest.mark.example
    def test_example(self, student):
        """The example in the docstring."""
        assert student.merge_pair([1, 2, 1, 2, 3], (1, 2), 256) == [256, 256, 3]

    def test_every_place(self, student, rng, reference):
        """The pair is merged at the start, in the middle and at the end, but not when reversed."""
        a, b, c = rng.permutation(256)[:3]
        ids = [a, b, c, b, a, c, a, a, b, b, a, b]
        reference.assert_match(merged=student.merge_pair(ids, (a, b), rng.integer(256, 300)))

    @pytest.mark.ranges(before=(0, 8), after=(0, 8), extremes=[{"after": 2000}])
    def test_any_ids(self, student, rng, reference, before, after):
        """The ids around a merged pair stay as they are."""
        a, b = rng.permutation(4)[:2]
        ids = [*draw_ids(rng, before, 4), a, b, *draw_ids(rng, after, 4)]
        reference.assert_match(merged=student.merge_pair(ids, (a, b), rng.integer(256, 300)))

    @pytest.mark.edge
    @pytest.mark.parametrize("length", [3, 4])
    def test_overlap(self, student, rng, reference, length):
        """In a run of equal ids, merging goes from the left and uses each id once."""
        a = rng.integer(0, 255)
        reference.assert_match(merged=student.merge_pair([a] * length, (a, a), 256))

    @pytest.mark.edge
    @pytest.mark.parametrize("length", [0, 1, 3])
    def test_nothing_to_merge(self, student, rng, reference, length):
        """A list without the pair is returned unchanged, even if it ends in the pair's left id."""
        a, b = rng.permutation(256)[:2]
        reference.assert_match(merged=student.merge_pair([a] * length, (a, b), 256))


@pytest.mark.exercise("train_bpe")
class TestTrainBpe:
    @pytest.mark.example
    def test_example(self, student):
        """The example in the docstring."""
        assert student.train_bpe("banana", 2) == [(97, 110), (98, 256)]

    def test_no_ties(self, student, rng, reference):
        """Each round merges the commonest pair, and later rounds see the new ids."""
        a, b, c = (chr(97 + i) for i in rng.permutation(26)[:3])
        text = f"{c}{a}1{c}{a}2{a}{b}{c}3{a}{b}{c}4{a}{b}{c}5{a}{b}6{a}{b}"
        reference.assert_match(merges=student.train_bpe(text, 3))

    def test_inside_a_letter(self, student, rng, reference):
        """The commonest pair of bytes may lie inside a Korean letter."""
        first = ord("가") + 64 * rng.integer(0, 100)
        text = "".join(chr(first + i) for i in rng.permutation(64)[:4])
        reference.assert_match(merges=student.train_bpe(text, 1))

    @pytest.mark.ranges(n_words=(1, 12), n_merges=(1, 8), language=["English", "Korean"])
    def test_any_text(self, student, rng, reference, n_words, n_merges, language):
        """Merges are learnt from the UTF-8 bytes of English and Korean text."""
        text = draw_text(rng, language, n_words)
        reference.assert_match(merges=student.train_bpe(text, n_merges))

    @pytest.mark.edge
    def test_ties(self, student, rng, reference):
        """Of pairs that are equally common, the smallest wins, wherever it stands in the text."""
        a, b, c, d = (chr(97 + i) for i in sorted(rng.permutation(26)[:4]))
        reference.assert_match(merges=student.train_bpe(d + a + c + a + b + d + c, 2))

    @pytest.mark.edge
    def test_odd_text(self, student, rng, reference):
        """Emoji, capitals and spaces of every kind are bytes like any other."""
        reference.assert_match(merges=student.train_bpe(f" A{draw_text(rng, 'odd', 6)} ", 40))

    @pytest.mark.edge
    @pytest.mark.parametrize("length, n_merges", [(0, 2), (1, 2), (4, 9), (4, 0)])
    def test_stops(self, student, rng, reference, length, n_merges):
        """Training stops when no pair is left, or when no merge was asked for."""
        text = "".join(chr(97 + i) for i in rng.permutation(26)[:length])
        reference.assert_match(merges=student.train_bpe(text, n_merges))

    @pytest.mark.edge
    def test_negative(self, student):
        """A negative number of merges raises ValueError."""
        with pytest.raises(ValueError):
            student.train_bpe("banana", -1)


@pytest.mark.exercise("encode")
class TestEncode:
    @pytest.mark.example
    def test_example(self, student):
        """The example in the docstring."""
        assert student.encode("bandana", [(97, 110), (98, 256)]) == [257, 100, 256, 97]

    @pytest.mark.ranges(n_words=(1, 6), n_merges=(1, 10), language=["English", "Korean"])
    def test_any_text(self, student, rng, reference, n_words, n_merges, language):
        """The merges are applied to the UTF-8 bytes of English and Korean text."""
        text = draw_text(rng, language, n_words)
        reference.assert_match(ids=student.encode(text, draw_merges(rng, text, n_merges)[0]))

    def test_order(self, student, rng, reference):
        """An earlier merge goes first, even if a later one is commoner or further to the left."""
        a, b, c = (97 + i for i in rng.permutation(26)[:3])
        text = bytes([a, b, c, a, b, a, b]).decode()
        reference.assert_match(ids=student.encode(text, [(b, c), (a, b), (256, 257)]))

    def test_unused_merge(self, student, rng, reference):
        """A merge that finds nothing to join still takes up its id."""
        a, b, c = (97 + i for i in rng.permutation(26)[:3])
        reference.assert_match(ids=student.encode(bytes([a, b, c]).decode(), [(c, a), (a, b)]))

    @pytest.mark.edge
    def test_odd_text(self, student, rng, reference):
        """Emoji, capitals and spaces of every kind are bytes like any other."""
        text = f" A{draw_text(rng, 'odd', 6)} "
        reference.assert_match(ids=student.encode(text, draw_merges(rng, text, 8)[0]))

    @pytest.mark.edge
    def test_empty(self, student, rng, reference):
        """Without merges the ids are the bytes, and without text there are no ids."""
        reference.assert_match(ids=student.encode(draw_text(rng, "Korean", 1), []))
        reference.assert_match(ids=student.encode("", [(97, 98)]))


@pytest.mark.exercise("decode")
class TestDecode:
    @pytest.mark.example
    def test_example(self, student):
        """The example in the docstring."""
        assert student.decode([257, 100, 256, 97], [(97, 110), (98, 256)]) == "bandana"

    @pytest.mark.parametrize("language", LANGUAGES)
    def test_text(self, student, rng, reference, language):
        """Ids give back their text, also when a merge is made of earlier merges."""
        merges, ids = draw_merges(rng, draw_text(rng, language, 5), 12)
        reference.assert_match(text=student.decode(ids, merges))

    @pytest.mark.ranges(n_words=(1, 6), n_merges=(0, 10), language=["English", "Korean"])
    def test_any_text(self, student, rng, reference, n_words, n_merges, language):
        """A letter comes out whole even if its bytes are spread over several ids."""
        merges, ids = draw_merges(rng, draw_text(rng, language, n_words), n_merges)
        reference.assert_match(text=student.decode(ids, merges))

    @pytest.mark.edge
    @pytest.mark.parametrize("start, stop", [(0, -1), (0, -2), (1, None)])
    def test_broken_letter(self, student, rng, reference, start, stop):
        """Ids that start or end in the middle of a letter give the replacement character."""
        ids = list(draw_text(rng, "Korean", 2).encode())
        reference.assert_match(text=student.decode(ids[start:stop], []))

    @pytest.mark.edge
    def test_ends_of_the_vocabulary(self, student, rng, reference):
        """The ids 0, 255 and that of the last merge are all valid, and so is an empty list."""
        merges = [(rng.integer(97, 122), rng.integer(97, 122))]
        reference.assert_match(text=student.decode([0, 255, 256], merges))
        reference.assert_match(text=student.decode([], merges))

    @pytest.mark.edge
    @pytest.mark.parametrize("token", [-1, 257])
    def test_unknown_id(self, student, token):
        """An id outside the vocabulary raises ValueError."""
        with pytest.raises(ValueError):
            student.decode([97, token], [(97, 98)])
