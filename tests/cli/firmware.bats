#!/usr/bin/env bats
load helpers

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	need arm-none-eabi-ld
	link old 64
	link new 100
}

# link NAME TABLE_SIZE: NAME.elf, NAME.map, and the linker's own figures in NAME.usage
link() {
	arm-none-eabi-as --defsym "TABLE_SIZE=$2" "$TESTDATA/firmware/board.s" -o a.o
	arm-none-eabi-ld -T "$TESTDATA/firmware/board.ld" -e reset a.o -o "$1.elf" -Map "$1.map" --print-memory-usage |
		awk 'NR > 1 { sub(":", " "); print $1, $2 * ($3 == "KB" ? 1024 : 1), $4 * 1024 }' >"$1.usage"
}

used() {
	awk -v name="$2" '$1 == name { print $2 }' "$1.usage"
}

@test "use and capacity equal the linker's, with gaps, overlays and no-load sections" {
	same "$(json '.Builds[0].Regions[] | "\(.Name) \(.Used) \(.Capacity)"' size --map new.map new.elf)" "$(cat new.usage)"
	same "$(json '.Regions[0].Used' --map old.map --map new.map old.elf new.elf)" "[$(used old FLASH),$(used new FLASH)]"
	contains "$(osd size --map new.map new.elf | tr -s ' ')" "RAM $(used new RAM) 2048"
	same "$(osd size --map new.map --report-style=csv old.elf new.elf | cut -d, -f6 | xargs)" "FLASH Used $(used old FLASH) $(used new FLASH)"
}

@test "a map survives CRLF, and --region needs none" {
	sed 's/$/\r/' new.map >dos.map
	same "$(osd size --map dos.map new.elf)" "$(osd size --map new.map new.elf)"
	same "$(json '.Builds[0].Regions' size --region 'ROM=0x08000000:4K' new.elf)" "[{\"Name\":\"ROM\",\"Used\":$(used new FLASH),\"Capacity\":4096}]"
}

@test "the gate limits a region by bytes, share and growth, and names the culprit" {
	run -0 osd gate --map new.map --rule "region flash bytes <= $(used new FLASH)" --rule 'region FLASH bytes <= +36' old.elf new.elf
	run -1 osd gate --map new.map --rule 'region FLASH bytes <= +35' old.elf new.elf
	contains "$output" table
	run -0 osd gate --map new.map --rule "region RAM bytes <= $(($(used new RAM) * 100 / 2048 + 1))%" new.elf
	run -1 osd gate --map new.map --rule "region RAM bytes <= $(($(used new RAM) * 100 / 2048))%" new.elf
}

@test "a snapshot keeps its regions, or takes them later" {
	osd snapshot --map old.map old.elf -o with.json
	osd snapshot old.elf -o without.json
	same "$(osd with.json new.elf)" "$(osd --map old.map old.elf new.elf)"
	same "$(osd --map old.map without.json new.elf)" "$(osd --map old.map old.elf new.elf)"
}

@test "regions that cannot be right are refused" {
	refused 'no section lies' size --region ROM=0x70000000:4K new.elf
	refused NAME=ORIGIN:LENGTH size --region ROM=4K new.elf
	refused 'linked program' size --map new.map a.o
	refused 'Memory Configuration' size --map new.usage new.elf
	arm-none-eabi-ld -e reset a.o -o plain.elf -Map plain.map
	refused 'no MEMORY' size --map plain.map plain.elf
}
