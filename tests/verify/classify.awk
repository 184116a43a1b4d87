# awk -f classify.awk DISASSEMBLY TRACE: what the traced instructions of the loops were, by objdump's
# names for them. A line of the trace is an instruction's address, and the address that a walk is at.

function bits_of(operands) {
	if (operands ~ /%zmm/) return 512
	if (operands ~ /%ymm/) return 256
	return operands ~ /^z/ ? sve_bits : 128
}

function note_floating(operation, is_double, is_vector, operands,    lanes) {
	lanes = is_vector ? bits_of(operands) / (is_double ? 64 : 32) : 1
	count[operation]++
	count["floating"]++
	count[is_double ? "double_operations" : "single_operations"] += lanes * (operation == "fma" ? 2 : 1)
	count[is_double ? "double_vectors" : "single_vectors"] += is_vector
}

function operation_of(name) {
	return name ~ /fmadd|fmla/ ? "fma" : name ~ /add/ ? "add" : name ~ /mul/ ? "mul" : name ~ /div/ ? "div" : "sqrt"
}

function note_load(address) {
	count["loads"]++
	count["flushed_loads"] += address in flushed
	delete flushed[address]
}

# An addition to the register that the one before it wrote.
function note_addition(target) {
	count["chained"] += target == last_target
	last_target = target
}

function classify(name, operands, address,    parts, last) {
	last = split(operands, parts, ",")
	count["instructions"]++
	if (name ~ /^(jmp|call|ret)q?$|^(b|bl|blr|br)$/)
		count["unconditional"]++
	else if (name ~ /^j|^b\.|^[ct]bn?z$/)
		count["conditional"] += is_deciding = 1
	else if (name ~ /^v?(add|mul|div|sqrt|fmadd[0-9]+)[sp][sd]$/)
		note_floating(operation_of(name), name ~ /d$/, name ~ /p.$/, operands)
	else if (name ~ /^f(add|mul|div|sqrt|madd|mla)$/)
		note_floating(operation_of(name), parts[1] ~ /d/, parts[1] ~ /^[vz]/, operands)
	else if (name == "clflush" || name == "dc")
		flushed[address]
	else if (name ~ /^ld/ || (name != "lea" && parts[1] ~ /\(/))
		note_load(address)
	else if (name ~ /^st/ || (name != "lea" && parts[last] ~ /\(/))
		count["stores"]++
	else if (name == "add")
		note_addition(operands ~ /%/ ? parts[last] : parts[1] == parts[2] ? parts[1] : NR)
}

NR == FNR {
	if ($0 ~ /^[0-9a-f]+ </)
		is_in_loop = $2 ~ /^<loop_/
	if (!is_in_loop || !sub(/:$/, "", $1))
		next
	successor[previous] = $1
	previous = $1
	names[$1] = $2
	for (i = 3; i <= NF; i++)
		operand_text[$1] = operand_text[$1] $i
	next
}

{
	if (is_deciding)
		count["taken"] += $1 != successor[previous]
	is_deciding = 0
	previous = $1
	if ($1 in names)
		classify(names[$1], operand_text[$1], $2)
	else
		count["new_pages"] += !visits[substr($1, 1, length($1) - 3)]++
}

END {
	for (kind in count)
		print kind, count[kind]
}
