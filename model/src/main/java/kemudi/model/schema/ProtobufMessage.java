package kemudi.model.schema;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import java.util.List;
import kemudi.model.json.MalformedException;

/// One level of a protobuf message, read without its schema. Absent fields read as zero.
record ProtobufMessage(UnknownFieldSet fields) {
  static ProtobufMessage parse(ByteString bytes) {
    try {
      return new ProtobufMessage(UnknownFieldSet.parseFrom(bytes));
    } catch (InvalidProtocolBufferException e) {
      throw new MalformedException("invalid protobuf: " + e.getMessage(), e);
    }
  }

  boolean has(int number) {
    return fields.hasField(number);
  }

  List<ByteString> allBytes(int number) {
    return checked(number, fields.getField(number).getLengthDelimitedList());
  }

  List<Long> allIntegers(int number) {
    return checked(number, fields.getField(number).getVarintList());
  }

  ByteString bytes(int number) {
    return has(number) ? allBytes(number).getLast() : ByteString.EMPTY;
  }

  String string(int number) {
    return bytes(number).toStringUtf8();
  }

  ProtobufMessage message(int number) {
    return parse(bytes(number));
  }

  long integer(int number) {
    return has(number) ? allIntegers(number).getLast() : 0;
  }

  double real(int number) {
    return has(number)
        ? Double.longBitsToDouble(
            checked(number, fields.getField(number).getFixed64List()).getLast())
        : 0;
  }

  private <T> List<T> checked(int number, List<T> values) {
    if (values.isEmpty() && has(number)) {
      throw new MalformedException(
          "invalid protobuf: field " + number + " has the wrong wire type");
    }
    return values;
  }
}
